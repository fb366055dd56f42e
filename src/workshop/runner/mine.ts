import { createHash } from "node:crypto";
import { copyFileSync, existsSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import type { Report } from "../../../workshop/harness/protocol";
import { locate, myFile, read, type Step } from "../texts";
import { checkFile } from "./sandbox";

export const exerciseFile = ({ name }: Step): string => `workshop/${name}/exercise.ts`;
export const solutionFile = ({ name }: Step): string => `workshop/${name}/solution.ts`;

/** Holds the text that last passed, so that a later edit shows as unchecked. */
const passedFile = ({ name }: Step): string => `workshop/mine/.${name}.passed`;

/** People edit exercise.ts by mistake, so what they are handed is this copy of it. `verify` keeps the two alike. */
export const originalFile = ({ name }: Step): string => `workshop/${name}/.original`;

export const isExerciseEdited = (step: Step): boolean =>
  read(exerciseFile(step)) !== read(originalFile(step));

export function handOut(step: Step): void {
  if (!existsSync(locate(myFile(step)))) copyFileSync(locate(originalFile(step)), locate(myFile(step)));
}

/** Changes when the learner saves the step's file, or any file of their own beside it, which it may import. */
export function versionOf(step: Step): string {
  const others = readdirSync(locate("workshop/mine")).filter((name) => !/^(\d-|\.)/.test(name));
  const savedAt = others.map(
    (name) => statSync(locate(`workshop/mine/${name}`), { throwIfNoEntry: false })?.mtimeMs,
  );
  return createHash("sha256")
    .update(`${read(myFile(step))}${savedAt.join()}`)
    .digest("hex");
}

/** Checks the learner's file, and notes the result for `progress`. */
export async function checkMine(step: Step): Promise<Report> {
  const text = read(myFile(step));
  const report = await checkFile(step.name, { file: myFile(step), text });
  if (report.passed) writeFileSync(locate(passedFile(step)), text);
  else rmSync(locate(passedFile(step)), { force: true });
  return report;
}

export type Progress = "not started" | "started" | "passed";

export function progress(step: Step): Progress {
  if (!existsSync(locate(myFile(step)))) return "not started";
  const mine = read(myFile(step));
  if (mine === read(originalFile(step))) return "not started";
  return existsSync(locate(passedFile(step))) && mine === read(passedFile(step)) ? "passed" : "started";
}

/** The furthest step that the learner has touched, or the one after it. Steps that they skipped stay skipped. */
export function nextStep(steps: Step[]): Step | undefined {
  const furthest = steps.findLast((step) => progress(step) !== "not started");
  if (!furthest) return steps[0];
  return progress(furthest) === "passed" ? steps[furthest.number] : furthest;
}

/** Moves the learner's work aside, never over an earlier copy, and returns where it went. */
export function reset(step: Step): string | undefined {
  if (progress(step) === "not started") return undefined;
  for (let copy = 1; ; copy++) {
    const kept = `workshop/mine/${step.name}.kept-${copy}.ts`;
    if (existsSync(locate(kept))) continue;
    renameSync(locate(myFile(step)), locate(kept));
    handOut(step);
    return kept;
  }
}
