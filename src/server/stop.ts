import { shared } from "./shared";

/** Whatever is unfinished by then is safe to drop: it rolls back, or its job is taken up again. */
const GRACE_MS = 5000;

const steps = shared("stop-steps", (): (() => unknown)[] => []);

/** Says how to stop something that has just started. */
export function onStop(step: () => unknown): void {
  steps.push(step);
}

/** Stops everything, the newest first, so that nothing outlives what it depends on. */
export async function stopAll(): Promise<void> {
  while (steps.length > 0) await steps.pop()?.();
}

/**
 * On Ctrl-C, SIGTERM or a closed terminal: waits for `drain`, stops everything and exits.
 * It exits regardless after a few seconds. Only the first call in a process counts.
 */
export function stopOnSignal(drain: () => Promise<unknown> = () => Promise.resolve()): void {
  let stopping = false;
  const begin = (): void => {
    // Ctrl-C arrives twice under npm: once from the terminal, and once passed on.
    if (stopping) return;
    stopping = true;
    setTimeout(() => process.exit(0), GRACE_MS);
    void drain()
      .then(stopAll)
      .finally(() => process.exit(0));
  };

  shared("signal-handlers", () => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, begin);
    // npm passes a signal to its shell, and some shells die without passing it on. Then we have a new parent.
    const parent = process.ppid;
    if (process.env.npm_lifecycle_event) setInterval(() => process.ppid !== parent && begin(), 250).unref();
  });
}
