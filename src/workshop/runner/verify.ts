import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Tokens } from "marked";
import { SCENARIO_IDS } from "../../lab/scenarios";
import { VARIANT_IDS } from "../../lab/variants/names";
import {
  LIBRARY_FILE,
  linkedPaths,
  linksOf,
  LOCAL_APP,
  locate,
  read,
  readFence,
  tokensOf,
  type Step,
  type Text,
} from "../texts";
import { exerciseFile, isExerciseEdited, originalFile, solutionFile } from "./mine";
import { checkFile } from "./sandbox";

const LAB = `${LOCAL_APP}/lab/`;
const LAB_PAGES = SCENARIO_IDS.flatMap((id) => [
  LAB + id,
  ...VARIANT_IDS.map((variant) => `${LAB}${id}?variant=${variant}`),
]);

const codeBlocks = (text: Text): Tokens.Code[] =>
  tokensOf(text).filter((token): token is Tokens.Code => token.type === "code");

/** The failure that a step's text shows is its intended one, so the exercise must print exactly that. */
export async function verifyStep(step: Step): Promise<string[]> {
  const exercise = await checkFile(step.name, { file: exerciseFile(step) });
  const solution = await checkFile(step.name, { file: solutionFile(step) });
  const faults: string[] = [];
  if (exercise.passed) faults.push("The exercise passes as it stands.");
  else if (!codeBlocks(step).some(({ text }) => text === exercise.text)) {
    faults.push(`The exercise does not fail as the text says. It prints:\n${exercise.text}`);
  }
  if (!solution.passed) faults.push(`The solution fails:\n${solution.text}`);
  if (isExerciseEdited(step)) {
    faults.push(`The exercise differs from ${originalFile(step)}. If you meant to change it, copy it there.`);
  }
  return faults;
}

/** The last page says that the library passes every check that the learner's middleware does. */
export async function verifyLibrary(): Promise<string[]> {
  const { passed, text } = await checkFile("library", { file: LIBRARY_FILE });
  return passed ? [] : [text];
}

/** The sample answers are tests, which an installed copy does not have. So the compiler is not shown their path. */
export async function verifyAnswers(step: Step): Promise<[claim: string, faults: string[]]> {
  const url = pathToFileURL(locate("tests/learn/answers/verify.ts"));
  return ((await import(url.href)) as { verifyAnswers: typeof verifyAnswers }).verifyAnswers(step);
}

/** Every link leads to a file or a page of the lab, and every piece of code is an excerpt that its source still holds. */
export function verifyText(text: Text): string[] {
  const deadLinks = linkedPaths(text).filter((path) => !existsSync(locate(path)));
  const deadLabLinks = linksOf(text).filter((href) => href.startsWith(LAB) && !LAB_PAGES.includes(href));
  return [
    ...deadLinks.map((path) => `A link leads to no file: ${path}`),
    ...deadLabLinks.map((href) => `The lab has no such page: ${href}`),
    ...codeBlocks(text).flatMap(verifyCode),
  ];
}

function verifyCode({ lang, text }: Tokens.Code): string[] {
  const { language, source } = readFence(lang);
  if (!source) return language === "ts" ? [`This code names no source:\n${text}`] : [];
  if (existsSync(locate(source)) && quotes(text, read(source))) return [];
  return [`This excerpt is not in ${source}:\n${text}`];
}

/** Whether the source has these lines, in this order. Indents do not count, and "// …" skips ahead. */
export function quotes(excerpt: string, source: string): boolean {
  const unindented = (code: string): string => `\n${code.trim().replace(/\s*\n\s*/g, "\n")}\n`;
  let rest = unindented(source);
  return excerpt.split("// …").every((passage) => {
    const lines = unindented(passage);
    const start = rest.indexOf(lines);
    rest = rest.slice(start + lines.length - 1);
    return start >= 0;
  });
}
