import { solutionFile } from "../../../src/workshop/runner/mine";
import { checkFile, playFile } from "../../../src/workshop/runner/sandbox";
import { myFile, read, type Step } from "../../../src/workshop/texts";
import { BUTTONS } from "../../../workshop/harness/scenario-list";
import { textOf, type Answer } from "./answer";

export const readAnswers = async ({ name }: Step): Promise<Answer[]> =>
  (await import(`../answers/${name}.ts`)).answers;

/**
 * A right answer must pass. A wrong one must fail for its own reason, get no hint but the one that it names, and
 * leave nothing behind that fails the solution, which runs next in the same process.
 */
export async function verifyAnswer(step: Step, answer: Answer): Promise<string[]> {
  const text = textOf(answer, read(solutionFile(step)));
  const report = await checkFile(step.name, { file: myFile(step), text });
  const { that, fails } = answer;
  if (!fails) return report.passed ? [] : [`A right answer, which ${that}, fails:\n${report.text}`];
  if (report.passed) return [`A wrong answer, which ${that}, passes.`];

  const [seen = "", hint] = report.text.slice(report.text.indexOf("✗")).split("Hint: ");
  if (!seen.includes(fails.seen) || (fails.hint ? !hint?.includes(fails.hint) : hint)) {
    return [
      `A wrong answer, which ${that}, should be told ${JSON.stringify(fails)}, and is told:\n${report.text}`,
    ];
  }
  const press = { scenario: BUTTONS[step.name]![0]!, mugs: 2 };
  const { asItShould, problem } = await playFile(step.name, { file: solutionFile(step) }, press);
  return asItShould ? [] : [`After a wrong answer, which ${that}, the solution goes wrong:\n${problem}`];
}

/** What `npm run workshop -- verify` says of a step's answers. */
export async function verifyAnswers(step: Step): Promise<[claim: string, faults: string[]]> {
  const answers = await readAnswers(step);
  const wrong = answers.filter(({ fails }) => fails).length;
  const faults: string[] = [];
  for (const answer of answers) faults.push(...(await verifyAnswer(step, answer)));
  return [
    `${step.name}: ${answers.length - wrong} right answers pass, and ${wrong} wrong ones are told why they fail`,
    faults,
  ];
}
