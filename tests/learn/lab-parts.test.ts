import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { readExcerpt } from "../../src/lab/explain/excerpt";
import { QUOTES } from "../../src/lab/explain/quotes";
import { newGate } from "../../src/lab/run/gate";
import { judge } from "../../src/lab/run/judge";
import { createRunQueue } from "../../src/lab/run/share";

describe("quoted source", () => {
  test.each(Object.entries(QUOTES))("%s is a short passage of its file, line for line", async (_, quote) => {
    const excerpt = await readExcerpt(quote);
    expect(excerpt, `${quote.file} has changed: mend its quote in src/lab/explain/quotes.ts`).toBeDefined();

    const source = readFileSync(quote.file, "utf8").split("\n");
    const shown = excerpt.code.split("\n").map((line) => line.trim());
    expect(shown).toEqual(excerpt.lines.map(({ number }) => source[number - 1].trim()));
    expect(shown.length).toBeLessThanOrEqual(20);
    expect(excerpt.lines.filter(({ marked }) => marked)).toHaveLength(quote.marks.length);
  });

  test.each([{ from: "gone" }, { to: "gone" }, { marks: ["gone"] }])("%j shows nothing", async (edit) => {
    expect(await readExcerpt({ ...QUOTES.noKey, ...edit })).toBeUndefined();
  });
});

describe("the judge", () => {
  const heard = (heard) => ({ guestId: "ann", key: "a", quantity: 1, heard });
  const own = heard({ ownerId: "ann", quantity: 1 });
  const sound = { orders: 1, charges: 1, receipts: 1, unfinishedKey: false, exchanges: [own, own] };

  test("passes one order, charge and receipt", () => {
    expect(judge(sound, { expectedOrders: 1 })).toEqual({ verdict: "correct", outcome: "1 order" });
  });

  test("passes a 409 that is followed by a retry", () => {
    const exchanges = [own, heard("busy"), own];
    expect(judge({ ...sound, exchanges }, { expectedOrders: 1 }).verdict).toBe("correct");
  });

  test.each([
    ["2 calls", { calls: 2 }],
    ["2 vouchers", { vouchers: 2 }],
    ["stuck", { exchanges: [own, heard("busy")] }],
    ["stuck", { exchanges: [heard("busy"), { ...own, key: "b" }] }],
    ["0 orders", { orders: 0 }],
    ["2 charges", { charges: 2 }],
    ["0 receipts", { receipts: 0 }],
    ["stuck", { unfinishedKey: true }],
    ["someone else's order", { exchanges: [heard({ ownerId: "bob", quantity: 1 })] }],
    ["the wrong order", { exchanges: [heard({ ownerId: "ann", quantity: 3 })] }],
    ["1 empty answer", { exchanges: [heard("empty"), own] }],
    ["1 refusal", { exchanges: [own, heard("refused")] }],
    ["no answer", { exchanges: [heard("nothing")] }],
  ])("names %s", (outcome, flaw) => {
    expect(judge({ ...sound, ...flaw }, { expectedOrders: 1 })).toEqual({ verdict: "wrong", outcome });
  });
});

describe("the queue of runs", () => {
  /** Each run ends when the test finishes its scenario. */
  function newQueue() {
    const [started, gates] = [[], {}];
    const queue = createRunQueue(async ({ scenario }) => {
      const number = started.push(scenario);
      await (gates[scenario] ??= newGate()).opened;
      if (scenario === "faulty") throw new Error("No result");
      return { number };
    });
    const ask = (scenario, signal = new AbortController().signal, guestId = undefined) =>
      queue({ scenario, variant: "lease" }, { signal, guestId });
    return {
      started,
      ask,
      finish: (...all) => all.forEach((scenario) => (gates[scenario] ??= newGate()).open()),
    };
  }

  test("runs two cells at once, and each once however many ask", async () => {
    const { started, ask, finish } = newQueue();
    const asked = ["a", "b", "c"].flatMap((scenario) => Array.from({ length: 300 }, () => ask(scenario)));
    await new Promise(setImmediate);
    expect(started).toEqual(["a", "b"]);

    finish("a", "b", "c");
    expect((await Promise.all(asked)).at(-1)).toEqual({ number: 3, sharedBy: 300 });
    expect(started).toEqual(["a", "b", "c"]);
  });

  test("gives someone alone a new run each time", async () => {
    const { ask, finish } = newQueue();
    finish("a");
    expect([await ask("a"), await ask("a")]).toEqual([1, 2].map((number) => ({ number, sharedBy: 1 })));
  });

  test("shares a finished run for 15 s while it is busy, and never a failure", async () => {
    vi.useFakeTimers({ toFake: ["performance"] });
    onTestFinished(() => vi.useRealTimers());
    const { started, ask, finish } = newQueue();
    void ask("slow");
    finish("a", "faulty");
    await ask("a");
    expect(await ask("a")).toEqual({ number: 2, sharedBy: 2 });
    vi.advanceTimersByTime(15_001);
    expect(await ask("a")).toEqual({ number: 3, sharedBy: 1 });

    await expect(ask("faulty")).rejects.toThrow("No result");
    await expect(ask("faulty")).rejects.toThrow("No result");
    expect(started.slice(3)).toEqual(["faulty", "faulty"]);
  });

  test("never hands a guest their own last run, however busy it is", async () => {
    const { ask, finish } = newQueue();
    void ask("slow");
    finish("a");
    expect(await ask("a", undefined, "ann")).toEqual({ number: 2, sharedBy: 1 });
    expect(await ask("a", undefined, "ann")).toEqual({ number: 3, sharedBy: 1 });
    expect(await ask("a", undefined, "bob")).toEqual({ number: 3, sharedBy: 2 });
    expect(await ask("a", undefined, "bob")).toEqual({ number: 4, sharedBy: 1 });
  });

  test("skips a run once everyone who asked for it has left", async () => {
    const { started, ask, finish } = newQueue();
    const tab = new AbortController();
    const asked = [ask("a"), ask("b"), ask("left", tab.signal), ask("wanted", tab.signal), ask("wanted")];
    tab.abort();
    finish("a", "b", "wanted");
    expect((await Promise.allSettled(asked))[2].reason).toMatchObject({ code: "CLIENT_CLOSED_REQUEST" });
    expect(started).toEqual(["a", "b", "wanted"]);
  });
});
