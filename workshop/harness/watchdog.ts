import { promiseHooks } from "node:v8";
import { Worker } from "node:worker_threads";

/** No step of a check keeps the thread busy this long. It is processor time, so a busy machine does not count. */
const STALL_MS = 1000;
const EVERY_MS = 100;

/** A thread that is stuck in a loop runs no timers, but the inspector can interrupt it from another thread. */
const WATCHER = `
  const { workerData: beats } = require("node:worker_threads");
  let seen, since;
  setInterval(() => {
    const cpuMs = process.cpuUsage().user / 1000;
    if (Atomics.load(beats, 0) !== seen) [seen, since] = [Atomics.load(beats, 0), cpuMs];
    else if (cpuMs - since > ${STALL_MS}) {
      const session = new (require("node:inspector").Session)();
      session.connectToMainThread();
      session.post("Runtime.evaluate", { expression: "workshopStalled()" });
      session.disconnect();
    }
  }, ${EVERY_MS});`;

/** While the event loop is stuck, calls `onStall` again and again with the stack of whatever is running. */
export function watchForStalls(onStall: (stack: string | undefined) => void): void {
  const beats = new Int32Array(new SharedArrayBuffer(4));
  const report = (): void => onStall(new Error().stack);
  let stopHook: (() => void) | undefined;

  // V8 interrupts a loop of awaits as its function resumes, and the stack then names the function's first line.
  // So the first interruption only sets a hook, which sees the next `await` itself. A loop with none waits for the second.
  function workshopStalled(): void {
    if (stopHook) report();
    else stopHook = promiseHooks.onInit((_, awaited: unknown) => awaited && report()) as () => void;
  }
  Object.assign(globalThis, { workshopStalled });
  setInterval(() => {
    Atomics.add(beats, 0, 1);
    stopHook = void stopHook?.();
  }, EVERY_MS).unref();
  new Worker(WATCHER, { eval: true, execArgv: [], workerData: beats }).unref();
}
