// What `npm run workshop -- verify` runs.
import { existsSync } from "node:fs";
import type { Tokens } from "marked";
import { SCENARIO_IDS } from "../../src/lab/scenarios";
import { VARIANT_IDS } from "../../src/lab/variants/names";
import {
  LIBRARY_FILE,
  linkedPaths,
  linksOf,
  LOCAL_APP,
  locate,
  read,
  readFence,
  readSteps,
  readTexts,
  tokensOf,
  type Step,
  type Text,
} from "../../src/workshop/texts";
import { exerciseFile, isExerciseEdited, originalFile, solutionFile } from "../../src/workshop/runner/mine";
import { checkFile } from "../../src/workshop/runner/sandbox";
import { verifyAnswers } from "./answers/verify";

const LAB = `${LOCAL_APP}/lab/`;
const LAB_PAGES = SCENARIO_IDS.flatMap((id) => [
  LAB + id,
  ...VARIANT_IDS.map((variant) => `${LAB}${id}?variant=${variant}`),
]);

const codeBlocks = (text: Text): Tokens.Code[] =>
  tokensOf(text).filter((token): token is Tokens.Code => token.type === "code");

/** `quick` leaves out the right and wrong answers, which take most of the time. */
export async function verify(quick: boolean, print: (text: string) => void): Promise<boolean> {
  let sound = true;
  const tell = (claim: string, faults: string[]): void => {
    sound &&= faults.length === 0;
    print([`${faults.length ? "✗" : "✓"} ${claim}`, ...faults].join("\n").replaceAll("\n", "\n    "));
  };
  for (const step of readSteps()) {
    const faults = await verifyStep(step);
    tell(`${step.name}: the exercise fails as its text says, and the solution passes`, faults);
    // The answers are edits of the solution, so they would only repeat its fault.
    if (!quick && faults.length === 0) tell(...(await verifyAnswers(step)));
  }
  tell("library: the real one passes the same checks", await verifyLibrary());
  for (const text of readTexts()) tell(`${text.path}: its excerpts and links hold`, verifyText(text));
  return sound;
}

/** The failure that a step's text shows is its intended one, so the exercise must print exactly that. */
async function verifyStep(step: Step): Promise<string[]> {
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
async function verifyLibrary(): Promise<string[]> {
  const { passed, text } = await checkFile("library", { file: LIBRARY_FILE });
  return passed ? [] : [text];
}

/** Every link leads to a file or a page of the lab, and every piece of code is an excerpt that its source still holds. */
function verifyText(text: Text): string[] {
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
