import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { styleText } from "node:util";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { locate, myFile, read, readSteps, type Step } from "../texts";
import {
  checkMine,
  exerciseFile,
  isExerciseEdited,
  nextStep,
  originalFile,
  progress,
  reset,
  solutionFile,
  versionOf,
} from "./mine";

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
  if (!step) return "Next: the same checkout with the real library, in workshop/library/README.md";
  return `Next: ${step.title}
  Read   ${step.path}
  Edit   ${myFile(step)}
  Check  ${RUN} check ${step.number}`;
}

function mentionEditedExercise(step: Step): void {
  if (isExerciseEdited(step))
    print(`${exerciseFile(step)} has been edited, but your file is ${myFile(step)}\n`);
}

export function list(): void {
  const steps = readSteps();
  const width = Math.max(...steps.map(({ title }) => title.length));
  const rows = steps.map((step) => {
    const state = progress(step);
    return `${state === "passed" ? "✓" : " "} ${step.title.padEnd(width)}  ${state}`;
  });
  print(`Build it yourself. The introduction is workshop/README.md\n\n${rows.join("\n")}\n`);
  print(`${directions(nextStep(steps))}\n\nEvery command: ${RUN} help`);
}

export async function check(step: Step): Promise<boolean> {
  print(`${step.title} (${myFile(step)})\n`);
  mentionEditedExercise(step);
  const report = await checkMine(step);
  print(`${report.text}\n`);
  if (report.passed) {
    print(`Step ${step.number} holds. Read why in ${step.path}\n\n${directions(readSteps()[step.number])}`);
  } else {
    print(`Edit ${myFile(step)}. If you are stuck: ${RUN} solution ${step.number}`);
  }
  return report.passed;
}

export async function watch(step: Step): Promise<never> {
  for (let checked: string | undefined; ; await sleep(WATCH_EVERY_MS)) {
    // Some editors save by deleting the file and writing a new one.
    const version = existsSync(locate(myFile(step))) ? versionOf(step) : checked;
    if (version === checked) continue;
    checked = version;
    console.clear();
    await check(step);
    print("\nWatching for changes. Ctrl-C stops.");
  }
}

export function showSolution(step: Step): void {
  const [mine, solution] = [myFile(step), solutionFile(step)];
  const solved = progress(step) === "passed" || read(mine) === read(solution);
  // A presenter has solved every step, and the room needs to see the change from where it starts.
  if (solved) print(`${mine} is solved, so this is the change from the exercise.\n`);
  const [name, before] = solved ? [exerciseFile(step), read(originalFile(step))] : [mine, read(mine)];
  const options = { stripTrailingCr: true, headerOptions: FILE_HEADERS_ONLY };
  print(createTwoFilesPatch(name, solution, before, read(solution), undefined, undefined, options));
}

export function startAgain(step: Step): void {
  const kept = reset(step);
  print(`${myFile(step)} is as it was at the start.${kept ? ` Your work is kept in ${kept}` : ""}`);
  mentionEditedExercise(step);
}

/** The proof is a test, which an installed copy does not have. So the compiler is not shown its path. */
export async function verify(quick: boolean): Promise<boolean> {
  const { href } = pathToFileURL(locate("tests/learn/verify.ts"));
  const proof = (await import(href)) as { verify: (quick: boolean, show: typeof print) => Promise<boolean> };
  return proof.verify(quick, print);
}
