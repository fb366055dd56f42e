import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { Failure } from "../../../workshop/rig/failure";
import { runOnRig, type Checks } from "../../../workshop/rig/rig";
import type { PrismaClient } from "../../server/generated/client";
import { locate, type Step } from "../texts";

export interface Report {
  passed: boolean;
  text: string;
}

/** What a step's check.ts exports. `earlier` is what the steps before it won, which must still hold. */
interface CheckFile {
  checks: Checks;
  earlier?: Checks;
}

/** Runs a step's checks against one file, and stops at the first failure: one thing to mend at a time. */
export async function checkStep(db: PrismaClient, step: Step, file: string): Promise<Report> {
  const url = pathToFileURL(locate(`workshop/${step.name}/check.ts`));
  const { checks, earlier = {} } = (await import(url.href)) as CheckFile;
  const lines: string[] = [];

  for (const [promise, check] of Object.entries({ ...earlier, ...checks })) {
    try {
      await runOnRig(db, locate(file), check);
      if (promise in checks) lines.push(`✓ ${promise}`);
    } catch (error) {
      lines.push(`✗ ${promise}${promise in earlier ? " (from an earlier step)" : ""}`);
      lines.push(explain(error, file).replace(/^/gm, "    "));
      return { passed: false, text: lines.join("\n") };
    }
  }
  return { passed: true, text: lines.join("\n") };
}

function explain(error: unknown, file: string): string {
  if (error instanceof Failure) return `${error.message}\nHint: ${error.hint}`;
  const frame = (error as Error | undefined)?.stack
    ?.split("\n")
    .find((line) => line.includes(basename(file)));
  const line = frame && /:(\d+):\d+/.exec(frame)?.[1];
  return `Your code threw an error${line ? ` at ${file}:${line}` : ""}\n${String(error)}`;
}
