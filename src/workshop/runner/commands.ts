import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { styleText } from "node:util";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { PrismaClient } from "../../server/generated/client";
import { locate, read, readSteps, readTexts, type Step } from "../texts";
import { checkStep } from "./check";
import { myFile, notePass, progress, reset, solutionFile } from "./mine";
import { verifyStep, verifyText } from "./verify";

const RUN = "npm run workshop --";
/** Reading the file notices a save by any editor on any file system, and this is quicker than a glance. */
const WATCH_EVERY_MS = 200;

/** Colours each line by its first character. */
function print(text: string): void {
  console.log(
    text
      .replace(/^[✓+].*/gm, (line) => styleText("green", line))
      .replace(/^[✗-].*/gm, (line) => styleText("red", line)),
  );
}

function directions(step: Step | undefined): string {
  if (!step) return "Next: the checklist for your own API, in workshop/checklist.md";
  return `Next: ${step.title}
  Read   ${step.path}
  Edit   ${myFile(step)}
  Check  ${RUN} check ${step.number}`;
}

export function list(): void {
  const steps = readSteps();
  const width = Math.max(...steps.map(({ title }) => title.length));
  const rows = steps.map((step) => {
    const state = progress(step);
    return `${state === "passed" ? "✓" : " "} ${step.title.padEnd(width)}  ${state}`;
  });
  print(`Build it yourself. The introduction is workshop/README.md\n\n${rows.join("\n")}\n`);
  print(`${directions(steps.find((step) => progress(step) !== "passed"))}\n\nEvery command: ${RUN} help`);
}

export async function check(db: PrismaClient, step: Step): Promise<boolean> {
  print(`${step.title} (${myFile(step)})\n`);
  const text = read(myFile(step));
  const report = await checkStep(db, step, myFile(step));
  print(`${report.text}\n`);
  if (report.passed) {
    notePass(step, text);
    print(`Step ${step.number} holds. Read why in ${step.path}\n\n${directions(readSteps()[step.number])}`);
  } else {
    print(`Edit ${myFile(step)}. If you are stuck: ${RUN} solution ${step.number}`);
  }
  return report.passed;
}

export async function watch(db: PrismaClient, step: Step): Promise<never> {
  for (let checked: string | undefined; ; await sleep(WATCH_EVERY_MS)) {
    // Some editors save by deleting the file and writing a new one.
    const text = existsSync(locate(myFile(step))) ? read(myFile(step)) : checked;
    if (text === checked) continue;
    checked = text;
    console.clear();
    await check(db, step);
    print("\nWatching for changes. Ctrl-C stops.");
  }
}

export function showSolution(step: Step): void {
  const [mine, solution] = [myFile(step), solutionFile(step)];
  if (read(mine) === read(solution)) return print(`${mine} is the same as the solution.`);
  const options = { stripTrailingCr: true, headerOptions: FILE_HEADERS_ONLY };
  print(createTwoFilesPatch(mine, solution, read(mine), read(solution), undefined, undefined, options));
}

export function startAgain(step: Step): void {
  const kept = reset(step);
  print(`${myFile(step)} is as it was at the start.${kept ? ` Your work is kept in ${kept}` : ""}`);
}

export async function verify(db: PrismaClient): Promise<boolean> {
  let sound = true;
  const tell = (claim: string, faults: string[]): void => {
    sound &&= faults.length === 0;
    print([`${faults.length ? "✗" : "✓"} ${claim}`, ...faults].join("\n").replaceAll("\n", "\n    "));
  };
  for (const step of readSteps()) {
    tell(
      `${step.name}: the exercise fails as its text says, and the solution passes`,
      await verifyStep(db, step),
    );
  }
  for (const text of readTexts()) tell(`${text.path}: its excerpts and links hold`, verifyText(text));
  return sound;
}
