import type { Compiled } from "./compile";
import { describeEvents, describeFault } from "./describe";
import { runInHarness, type Checks, type Run } from "./harness";
import type { Report } from "./protocol";

/** What a step's check.ts exports. `earlier` is what the steps before it won, which must still hold. */
interface CheckFile {
  checks: Checks;
  earlier?: Checks;
}

/** Enough to follow any check. A loop of retries would fill the screen. */
const EVENTS_SHOWN = 8;

/** Runs a step's checks against one file, and stops at the first failure: one thing to mend at a time. */
export async function runChecks(
  step: string,
  file: Compiled,
  onStart: (text: string) => void,
): Promise<Report> {
  const { checks, earlier = {} } = (await import(`../${step}/check.ts`)) as CheckFile;
  const ticks: string[] = [];

  for (const [promise, check] of Object.entries({ ...earlier, ...checks })) {
    const heading = [...ticks, `✗ ${promise}${promise in earlier ? " (from an earlier step)" : ""}`].join(
      "\n",
    );
    onStart(heading);
    const run = await runInHarness(file, check);
    if (run.fault) {
      const fault = describeFault(file, run.fault);
      const lines = /^Hint: /m.test(fault) ? [fault] : [fault, ...(await whatHappened(file, run))];
      return { passed: false, text: `${heading}\n${lines.join("\n").replace(/^/gm, "    ")}` };
    }
    if (promise in checks) ticks.push(`✓ ${promise}`);
  }
  return { passed: true, text: ticks.join("\n") };
}

async function whatHappened(file: Compiled, run: Run): Promise<string[]> {
  const lines = (await describeEvents(file, run))
    .slice(0, EVENTS_SHOWN)
    .flatMap(({ title, result, statements, thrown }) => [
      result ? `  ${title}: ${result}` : `  ${title}`,
      ...[statements, thrown].filter(Boolean).map((line) => `    ${line}`),
    ]);
  return lines.length > 0 ? ["What happened:", ...lines] : [];
}
