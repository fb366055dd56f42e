import "../../.config/generate.js";
import { exitWith, StartError } from "../server/start-error";
import { check, list, showSolution, startAgain, verify, watch } from "./runner/commands";
import { handOut } from "./runner/mine";
import { stopSandbox } from "./runner/sandbox";
import { readSteps, type Step } from "./texts";

const HELP = `Usage: npm run workshop -- [command]

  list         The steps and your progress (the default)
  check N      Check your file for step N
  watch N      Check it again each time you save. Also: check N --watch
  solution N   Show the difference between your file and the solution
  reset N      Start step N again. Your work is kept, under another name
  verify       Prove that the exercises, the checks and the text agree.
               With --quick it leaves out the sample answers`;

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
  if (command === "verify") return verify(rest.includes("--quick"));

  readSteps().forEach(handOut);
  if (command === "list") return list();
  if (command === "solution") return showSolution(findStep(command, rest));
  if (command === "reset") return startAgain(findStep(command, rest));
  if (command !== "check" && command !== "watch") {
    throw new StartError(`There is no command "${command}".\n\n${HELP}`);
  }

  const step = findStep(command, rest);
  return command === "watch" || words.includes("--watch") ? watch(step) : check(step);
}

const words = process.argv.slice(2).map((word) => word.trim().toLowerCase());
const passed = await main(words).finally(stopSandbox).catch(exitWith);
process.exitCode = passed === false ? 1 : 0;
