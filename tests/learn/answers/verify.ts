import { solutionFile } from "../../../src/workshop/runner/mine";
import { checkFile } from "../../../src/workshop/runner/sandbox";
import { myFile, read, type Step } from "../../../src/workshop/texts";
import { textOf, type Answer } from "./answer";

export const readAnswers = async ({ name }: Step): Promise<Answer[]> =>
  (await import(`./${name}.ts`)).answers;

/** A right answer must pass. A wrong one must fail for its own reason, and get no hint but the one that it names. */
export async function verifyAnswer(step: Step, answer: Answer): Promise<string[]> {
  const text = textOf(answer, read(solutionFile(step)));
  const report = await checkFile(step.name, { file: myFile(step), text });
  const { that, fails } = answer;
  if (!fails) return report.passed ? [] : [`A right answer, which ${that}, fails:\n${report.text}`];
  if (report.passed) return [`A wrong answer, which ${that}, passes.`];

  const [seen = "", hint] = report.text.slice(report.text.indexOf("✗")).split("Hint: ");
  if (seen.includes(fails.seen) && (fails.hint ? hint?.includes(fails.hint) : !hint)) return [];
  return [
    `A wrong answer, which ${that}, should be told ${JSON.stringify(fails)}, and is told:\n${report.text}`,
  ];
}

/** What `npm run workshop -- verify` says of a step's answers. */
export async function verifyAnswers(step: Step): Promise<[claim: string, faults: string[]]> {
  const answers = await readAnswers(step);
  const wrong = answers.filter(({ fails }) => fails).length;
  return [
    `${step.name}: ${answers.length - wrong} right answers pass, and ${wrong} wrong ones are told why they fail`,
    (await Promise.all(answers.map((answer) => verifyAnswer(step, answer)))).flat(),
  ];
}
