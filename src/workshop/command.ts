import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import type { PrismaClient } from "../server/generated/client";
import { ROOT } from "../server/root";
import { StartError } from "../server/start-error";
import { check, list, showSolution, startAgain, verify, watch } from "./runner/commands";
import { handOut } from "./runner/mine";
import { locate, readSteps, type Step } from "./texts";

const HELP = `Usage: npm run workshop -- [command]

  list         The steps and your progress (the default)
  check N      Check your file for step N
  watch N      Check it again each time you save. Also: check N --watch
  solution N   Show the difference between your file and the solution
  reset N      Start step N again. Your work is kept, under another name
  verify       Prove that the exercises, the solutions and the text agree`;

/** Takes seconds, so it runs only if the client is missing or older than the schema. */
function generateClient(): void {
  const changedAt = (path: string): number => statSync(locate(path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changedAt("src/server/generated/client.ts") >= changedAt("prisma/schema.prisma")) return;
  console.log("Generating the Prisma client. This happens once.\n");
  execFileSync(process.execPath, [locate("node_modules/prisma/build/index.js"), "generate"], {
    cwd: ROOT,
    env: { ...process.env, CHECKPOINT_DISABLE: "1" },
    stdio: "pipe",
  });
}

/** Always embedded and in memory, whatever DATABASE_URL says: the checks empty its tables. */
async function openDb(): Promise<PrismaClient> {
  console.log("Starting the database…\n");
  const [{ openDatabase }, { createDb }] = await Promise.all([
    import("../server/database/open"),
    import("../server/database/client"),
  ]);
  return createDb((await openDatabase({})).pool);
}

function findStep(command: string, words: string[]): Step {
  const steps = readSteps();
  const wanted = words.join(" ");
  const step = steps.find(({ number, name }) => number === Number(wanted) || name === wanted);
  if (step) return step;
  throw new StartError(
    `${wanted ? `There is no step "${wanted}". ` : ""}Name a step from 1 to ${steps.length}: npm run workshop -- ${command} 1`,
  );
}

/** Resolves to false if a check failed. */
async function main(words: string[]): Promise<boolean | void> {
  if (words.some((word) => ["help", "--help", "-h"].includes(word))) return console.log(HELP);
  const [command = "list", ...rest] = words.filter((word) => word !== "--watch");
  generateClient();
  if (command === "verify") return verify(await openDb());

  readSteps().forEach(handOut);
  if (command === "list") return list();
  if (command === "solution") return showSolution(findStep(command, rest));
  if (command === "reset") return startAgain(findStep(command, rest));
  if (command !== "check" && command !== "watch") {
    throw new StartError(`There is no command "${command}".\n\n${HELP}`);
  }

  const step = findStep(command, rest);
  const db = await openDb();
  return command === "watch" || words.includes("--watch") ? watch(db, step) : check(db, step);
}

// The database is in memory and a crashed attempt never ends, so there is nothing to wait for.
main(process.argv.slice(2).map((word) => word.toLowerCase())).then(
  (passed) => process.exit(passed === false ? 1 : 0),
  (error: unknown) => {
    console.error(error instanceof StartError ? error.message : error);
    process.exit(1);
  },
);
