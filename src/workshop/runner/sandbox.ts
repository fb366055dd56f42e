/** Starts the process that runs learners' files (workshop/harness/main.ts), and hands it one job at a time. */
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import pLimit, { type LimitFunction } from "p-limit";
import type { Job, Message, Outcome, Play, Report, Source } from "../../../workshop/harness/protocol";
import { shared } from "../../server/shared";
import { locate } from "../texts";

const NODE_FLAGS = [
  // Optimising PostgreSQL's WebAssembly costs more processor time than a whole workshop's checks would save.
  "--liftoff-only",
  // A loop that fills an array ends the process, and not the machine.
  "--max-old-space-size=512",
  "--import=tsx",
];
/** All that the process gets of the environment, so that no file can find the shop's database or its keys. */
const INHERITED = ["PATH", "SystemRoot", "TEMP", "TMP", "TMPDIR", "TZ"];
/** The process gives up on a check much sooner by itself. This is for when it cannot. */
const SILENCE_MS = 120_000;
/** It holds a database in memory, which a dev server should not keep all day. */
const IDLE_MS = 10 * 60_000;
/** Room for a `console.log` of a row in every attempt of every check. A loop that logs would bury the report. */
const MOST_PRINTED = 20_000;

interface Running {
  child: ChildProcess;
  lines: AsyncIterator<string>;
  ended: Promise<unknown>;
  /** How many more characters of this job's output go to the terminal. */
  mayPrint: number;
  outOfMemory?: boolean;
}

interface State {
  inTurn: LimitFunction;
  running?: Running;
  idle?: NodeJS.Timeout;
}

const state = shared("workshop sandbox", (): State => ({ inTurn: pLimit(1) }));

function start(): Running {
  const env = Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])) as NodeJS.ProcessEnv;
  const child = spawn(process.execPath, [...NODE_FLAGS, locate("workshop/harness/main.ts")], {
    cwd: locate("."),
    env,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  const lines = createInterface(child.stdio[3] as Readable)[Symbol.asyncIterator]();
  const running: Running = { child, lines, mayPrint: 0, ended: once(child, "close").catch(String) };
  // A job that is written to a dead process is reported when its answer does not come.
  child.stdin?.on("error", () => {});
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream]?.setEncoding("utf8").on("data", (text: string) => {
      running.outOfMemory ||= /Last few GCs|heap out of memory|Fatal JavaScript/.test(text);
      if (running.outOfMemory || running.mayPrint < 0) return;
      process[stream].write(text.slice(0, running.mayPrint));
      running.mayPrint -= text.length;
      if (running.mayPrint < 0) console.log("\n… The rest of what your code prints in this run is left out.");
    });
  }
  child.on("exit", () => state.running === running && (state.running = undefined));
  return running;
}

export async function stopSandbox(): Promise<void> {
  const { running } = state;
  state.running = undefined;
  running?.child.kill("SIGKILL");
  await running?.ended;
}

/** If the process does not survive the job, `ifDead` makes the result from its last progress and the cause. */
async function run<Result>(job: Job, ifDead: (cause: string, progress?: string) => Result): Promise<Result> {
  clearTimeout(state.idle);
  const running = (state.running ??= start());
  let progress: string | undefined;
  let cause: string | undefined;
  const silence = setTimeout(() => {
    cause = "Your code never finished.";
    void stopSandbox();
  }, SILENCE_MS);

  running.mayPrint = MOST_PRINTED;
  running.child.stdin?.write(`${JSON.stringify(job)}\n`);
  try {
    for (let line = await running.lines.next(); !line.done; line = await running.lines.next()) {
      silence.refresh();
      const message = JSON.parse(line.value) as Message;
      if (message.kind === "done") {
        if (message.unfit) await stopSandbox();
        return message.result as Result;
      }
      if (message.kind === "progress") progress = message.text;
      if (message.kind === "fatal") {
        await stopSandbox();
        return ifDead(message.text, progress);
      }
    }
    await running.ended;
    const { exitCode, signalCode } = running.child;
    cause ??= running.outOfMemory
      ? "Your code ran out of memory. Look for a loop with no end."
      : `The process that runs your code ended (${signalCode ?? `exit code ${exitCode}`}).`;
    return ifDead(cause, progress);
  } finally {
    clearTimeout(silence);
    state.idle = setTimeout(() => void stopSandbox(), IDLE_MS).unref();
  }
}

const runInTurn: typeof run = (job, ifDead) => state.inTurn(() => run(job, ifDead));

export const jobsWaiting = (): number => state.inTurn.pendingCount;

/** Runs the checks in `workshop/<step>/check.ts` against a file. */
export function checkFile(step: string, source: Source): Promise<Report> {
  return runInTurn<Report>({ kind: "check", step, ...source }, (cause, progress = "✗ The checks start") => ({
    passed: false,
    text: `${progress}\n${cause.replace(/^/gm, "    ")}`,
  }));
}

export function playFile(step: string, source: Source, play: Play): Promise<Outcome> {
  return runInTurn<Outcome>({ kind: "play", step, play, ...source }, (problem) => ({
    scenario: play.scenario,
    problem,
    events: [],
  }));
}
