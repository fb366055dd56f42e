import { copyFileSync, existsSync, renameSync, writeFileSync } from "node:fs";
import { locate, read, type Step } from "../texts";

/** The learner works on copies that Git ignores, so no edit of theirs reaches the app, its tests or `verify`. */
export const myFile = ({ name }: Step): string => `workshop/mine/${name}.ts`;
export const exerciseFile = ({ name }: Step): string => `workshop/${name}/exercise.ts`;
export const solutionFile = ({ name }: Step): string => `workshop/${name}/solution.ts`;

/** Holds the text that last passed, so that a later edit shows as unchecked. */
const passedFile = ({ name }: Step): string => `workshop/mine/.${name}.passed`;

export function handOut(step: Step): void {
  if (!existsSync(locate(myFile(step)))) copyFileSync(locate(exerciseFile(step)), locate(myFile(step)));
}

export function notePass(step: Step, text: string): void {
  writeFileSync(locate(passedFile(step)), text);
}

export function progress(step: Step): "not started" | "started" | "passed" {
  const mine = read(myFile(step));
  if (mine === read(exerciseFile(step))) return "not started";
  return existsSync(locate(passedFile(step))) && mine === read(passedFile(step)) ? "passed" : "started";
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
