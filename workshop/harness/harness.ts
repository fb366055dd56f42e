import { setImmediate as nextTurn } from "node:timers/promises";
import type { Attempt } from "./attempt";
import { clock, resetClock, stopClock } from "./clock";
import { compile, type Compiled } from "./compile";
import { callers, dropConnections, forever, resetSession, takeTurn } from "./connections";
import { emptyTables } from "./database";
import { NeverFinished } from "./failure";
import { load, type Loaded } from "./load";
import { TWO_MUGS, type OrderInput } from "./router";
import { createServer, orderRequest, type ServerOptions } from "./server";

export interface Order {
  key: string | undefined;
  guest?: string;
  input?: OrderInput;
  procedure?: "create" | "sendGift";
}

export interface Shop {
  send: (order: Order) => Promise<Attempt>;
  /** The same for a request that someone else made, with the response that they are to get. */
  receive: (request: Request, guest?: string) => Promise<[Attempt, Response | undefined]>;
  stop: () => void;
}

/** What a check or a scenario has to work with: empty tables, and the file under test. */
export interface Harness {
  /** The attempts so far, and sentences about what happened between them. */
  events: (Attempt | string)[];
  /** Loads the file under test afresh, as a new process or page would. */
  load: () => Promise<Loaded>;
  /** Starts another server. Its middleware is that of the file under test, unless `solution` names a step. */
  startShop: (options?: ServerOptions & { solution?: string }) => Promise<Shop>;
  /** Starts the tasks so that each has its first statement waiting before any statement runs. */
  together: <T>(...tasks: (() => Promise<T>)[]) => Promise<T[]>;
  passTime: (ms: number, sentence: string) => Promise<void>;
  /** Ends the run with this error, even if the file catches it. */
  fail: (error: unknown) => void;
  /** Notes which line of the file is about to wait, in case it never stops waiting. */
  noteWait: () => void;
  isRunning: () => boolean;
}

/** A step's checks, by what each one promises. */
export type Checks = Record<string, (harness: Harness) => Promise<void>>;

/** Valid UUIDs, for a file that checks the form. They differ only at the end, for a file that shortens them. */
export const [A, B, C] = ["a", "b", "c"].map((end) => `7f3a9c1e-5b2d-4e86-a0c4-d1f08b6e2a5${end}`) as [
  string,
  string,
  string,
];

/** Far longer than any check takes on a slow machine. */
const PATIENCE_MS = 15_000;
/** Far more database calls and timers than a right answer makes in one check, even one that polls. */
const MOST_WAITS = 500;

const solutions = new Map<string, Promise<Compiled>>();

export interface Run {
  events: Harness["events"];
  /** The first thing that went wrong, and the stack trace of the last call that the file waited for. */
  fault?: { error: unknown; lastWait: string | undefined };
}

let timedOut = false;

/** Whether a run has timed out. Its code may be running still, by means that the harness cannot stop. */
export const hasTimedOut = (): boolean => timedOut;

/** Runs `task` on empty tables, and then ends whatever the file has left running. The rows stay. */
export async function runInHarness(
  file: Compiled,
  task: (harness: Harness) => Promise<unknown>,
): Promise<Run> {
  const run: Run = { events: [] };
  const cleanUps: (() => void)[] = [];
  let lastWait: Error | undefined;
  let [waits, servers] = [0, 0];
  let running = true;
  let finish = (): void => {};
  const finished = new Promise<void>((resolve) => (finish = resolve));

  function fail(error: unknown): void {
    if (running) run.fault ??= { error, lastWait: lastWait?.stack };
    // One more turn lets the attempt that met the error be answered, so that the report can show that.
    setImmediate(finish);
  }

  function noteWait(): void {
    const wait = new Error();
    if (file.locate(wait.stack)) lastWait = wait;
    if (++waits > MOST_WAITS) fail(new NeverFinished());
  }

  /** A task must not go on after a fault, or it would write into the tables of the next run. */
  const unlessFailed = <T>(value: T): T | Promise<never> => (run.fault ? forever() : value);

  async function loadOwn(compiled: Compiled): Promise<Loaded> {
    const loaded = await load(compiled, noteWait);
    cleanUps.push(loaded.unload);
    if (!running) loaded.unload();
    return unlessFailed(loaded);
  }

  const startShop: Harness["startShop"] = async ({ solution, ...options } = {}) => {
    if (solution && !solutions.has(solution)) {
      solutions.set(solution, compile({ file: `workshop/${solution}/solution.ts` }));
    }
    const number = ++servers;
    const server = createServer(await loadOwn(solution ? await solutions.get(solution)! : file), options, {
      onError: fail,
      onWait: noteWait,
      onCrash: () => run.events.push(`Server ${number} crashes ${options.crashAt}.`),
    });
    cleanUps.push(server.stop);

    const receive: Shop["receive"] = async (request, guest = "first") => {
      const key = request.headers.get("Idempotency-Key") ?? undefined;
      const input = (await request.clone().json()) as OrderInput;
      const attempt: Attempt = {
        key,
        guest,
        input,
        server: number,
        statements: [],
        ranResolver: false,
        status: 0,
      };
      run.events.push(attempt);
      const response = await server.handle(request, attempt);
      const body = (await response?.clone().json()) as { result?: { data?: { id?: string } } } | undefined;
      attempt.status = response?.status ?? 0;
      attempt.answer = body?.result?.data;
      attempt.orderId = body?.result?.data?.id;
      return unlessFailed<[Attempt, Response | undefined]>([attempt, response]);
    };
    return {
      receive,
      stop: server.stop,
      send: async ({ key, guest, input = TWO_MUGS, procedure = "create" }) =>
        (await receive(orderRequest(procedure, key, input), guest))[0],
    };
  };

  async function passTime(ms: number, sentence: string): Promise<void> {
    run.events.push(sentence);
    clock.jump(ms);
    // Whatever a timer has started gets its turn at the database.
    await nextTurn();
    (await takeTurn())();
  }

  await resetSession();
  resetClock();
  await emptyTables();
  // A promise that the file forgot to await, or a timer that throws, would otherwise end the process.
  process.on("unhandledRejection", fail).on("uncaughtException", fail);
  const patience = setTimeout(() => {
    timedOut = true;
    fail(new NeverFinished());
  }, PATIENCE_MS);
  const isRunning = (): boolean => running;
  const tools = { startShop, together, passTime, fail, noteWait, isRunning };
  // As a caller that ends with the run, so that a job which wakes late cannot write into the next run's tables.
  callers
    .run({ isAlive: isRunning }, task, { ...tools, events: run.events, load: () => loadOwn(file) })
    .then(() => setImmediate(finish), fail);
  await finished;

  running = false;
  clearTimeout(patience);
  cleanUps.forEach((cleanUp) => cleanUp());
  dropConnections();
  stopClock();
  process.off("unhandledRejection", fail).off("uncaughtException", fail);
  return run;
}

async function together<T>(...tasks: (() => Promise<T>)[]): Promise<T[]> {
  const giveBack = await takeTurn();
  const running: Promise<T>[] = [];
  for (const task of tasks) {
    running.push(task());
    // Each in a turn of its own: Prisma would merge two lookups from one turn into one statement.
    await nextTurn();
    await nextTurn();
  }
  giveBack();
  return Promise.all(running);
}
