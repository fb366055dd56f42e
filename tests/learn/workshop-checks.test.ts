// The right and wrong answers to each step are in tests/learn/answers, and `npm run workshop -- verify` runs them.
import { randomUUID } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { originalFile, solutionFile } from "../../src/workshop/runner/mine";
import { checkFile, playFile, stopSandbox } from "../../src/workshop/runner/sandbox";
import { verifyAnswer } from "./answers/verify";
import { LIBRARY_FILE, locate, myFile, read, readSteps } from "../../src/workshop/texts";
import { right, wrong } from "./answers/answer";
import { BUTTONS, scenariosOf } from "../../workshop/harness/scenario-list";

// The first test waits for the database. A busy machine must not fail that.
vi.setConfig({ testTimeout: 200_000 });
afterAll(stopSandbox);

const steps = readSteps();
const asMine = (step, text) => ({ file: myFile(step), text });
const play = (step, text, scenario) => playFile(step.name, asMine(step, text), { scenario, mugs: 2 });
const stepOneWith = (from, to) => read(solutionFile(steps[0])).replace(from, to);

describe.each(steps)("step $number", (step) => {
  test("passes a file that was written for release 0.1.0", async () => {
    const text = read(`tests/learn/released/version-1/${step.name}.txt`);
    expect(await checkFile(step.name, asMine(step, text))).toMatchObject({ passed: true });
  });

  test("has a first button that goes wrong on the exercise, and none that does on the solution", async () => {
    const broken = await play(step, read(originalFile(step)), BUTTONS[step.name][0]);
    expect([broken.asItShould, broken.problem]).toEqual([false, undefined]);
    for (const scenario of new Set(scenariosOf(step.name))) {
      const { asItShould, rows } = await play(step, read(solutionFile(step)), scenario);
      expect(asItShould, scenario).toBe(scenario === "day-later" ? undefined : true);
      const numbers = rows.orders.map(({ number }) => number);
      expect(numbers, scenario).toEqual(/guest|later/.test(scenario) ? [1, 2] : [1]);
    }
  });
});

const FORGETS = ["answers.set", "new Map().set"];

test.each([
  [right("forgets", FORGETS), "A right answer, which forgets, fails"],
  [wrong("is fine", { seen: "2 orders" }), "A wrong answer, which is fine, passes"],
  [wrong("is told of another fault", { seen: "no key", hint: "Keep" }, FORGETS), "should be told"],
  [wrong("gets a hint that it should not", { seen: "2 orders" }, FORGETS), "should be told"],
])("verify objects to the label of an answer that $that", async (answer, objection) => {
  expect(await verifyAnswer(steps[0], answer)).toEqual([expect.stringContaining(objection)]);
});

test("every button goes as it should on the real library", async () => {
  for (const scenario of BUTTONS.library) {
    const outcome = await playFile("library", { file: LIBRARY_FILE }, { scenario, mugs: 2 });
    expect(outcome, scenario).toMatchObject({ asItShould: true });
  }
});

test("a press shows each attempt with its statements, and the rows that are left", async () => {
  expect(await play(steps[2], read(originalFile(steps[2])), "crash")).toMatchObject({
    events: [
      { statements: "INSERT IdempotencyKey, INSERT Order", result: "no answer" },
      { title: "Server 1 crashes after the order." },
      { statements: "INSERT IdempotencyKey (no row), SELECT IdempotencyKey", result: "409, no order" },
    ],
    rows: { orders: [{ number: 1, totalCents: 3600 }], keys: [{ key: "A", answered: false }] },
  });
});

test("a lost charge strikes in the resolver too, where the exercise makes it", async () => {
  const { asItShould, problem, rows } = await play(steps[6], read(originalFile(steps[6])), "lost-charge");
  expect([asItShould, problem, rows.orders.length, rows.charges.length]).toEqual([false, undefined, 1, 2]);
});

test("a file may import the learner's other files and the Prisma client", async () => {
  const helper = `test-${randomUUID()}`;
  writeFileSync(locate(`workshop/mine/${helper}.ts`), "export const answers = new Map();");
  onTestFinished(() => rmSync(locate(`workshop/mine/${helper}.ts`)));
  const imports = `import { answers } from "./${helper}";
    import { Prisma } from "../../src/server/generated/client";
    Prisma.sql\`\`;`;
  // The checks use the same keys again and again, so this passes only if each load has a helper of its own.
  const report = await checkFile("1-key", asMine(steps[0], stepOneWith(/const answers.*/, imports)));
  expect(report).toMatchObject({ passed: true });
});

test("a file is not told where the shop's database is", async () => {
  const text = 'throw new Error(Object.keys(process.env).join(" "));';
  const { problem } = await play(steps[0], text, "click");
  expect(process.env).toHaveProperty("DATABASE_URL");
  expect(problem).toContain("PATH");
  expect(problem).not.toMatch(/DATABASE_URL|STRIPE/);
});

test("a loop with no end is stopped and shown with its line, and the next run works", async () => {
  const looping = stepOneWith("const result", "while (key) await null;\n$&");
  expect((await checkFile("1-key", asMine(steps[0], looping))).text).toBe(
    [
      "✗ A new key places a new order",
      "    Your code never finished. It is stuck in a loop at workshop/mine/1-key.ts:13",
      "    13 | while (key) await null;",
    ].join("\n"),
  );
  expect((await play(steps[0], "process.exit(3);", "click")).problem).toContain("exit code 3");
});
