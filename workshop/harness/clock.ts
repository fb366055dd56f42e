/**
 * One clock for the learner's code, Prisma and the embedded database, which all read `Date`. So when time passes
 * it passes for all three, whether the file goes by `Date.now()`, by `now()` in SQL or by a timer.
 */
const realNow = Date.now;
let aheadMs = 0;
let stoppedAt: number | undefined;

const now = (): number => (stoppedAt ?? realNow()) + aheadMs;

globalThis.Date = new Proxy(Date, {
  construct: (target, args, subclass) => Reflect.construct(target, args.length ? args : [now()], subclass),
  get: (target, name) => (name === "now" ? now : Reflect.get(target, name)),
});

/** The longest delay that a real timer takes: 24 days. */
const NEVER_MS = 2 ** 31 - 1;

interface Timer {
  dueAt: number;
  fire: () => void;
}
const timers = new Map<NodeJS.Timeout, Timer>();

export function clearTimer(handle: NodeJS.Timeout): void {
  clearTimeout(handle);
  timers.delete(handle);
}

/** A timer that also fires when the clock is moved past it. */
export function startTimer(callback: () => void, ms: number, repeats = false): NodeJS.Timeout {
  const timer: Timer = {
    dueAt: now() + ms,
    fire() {
      if (repeats) timer.dueAt = now() + ms;
      else clearTimer(handle);
      callback();
    },
  };
  const handle = setInterval(timer.fire, stoppedAt === undefined ? ms : NEVER_MS);
  timers.set(handle, timer);
  return handle;
}

export function advance(ms: number): void {
  aheadMs += ms;
  const due = [...timers].filter(([, { dueAt }]) => dueAt <= now());
  for (const [handle, timer] of due.sort(([, a], [, b]) => a.dueAt - b.dueAt)) {
    if (timers.has(handle)) timer.fire();
  }
}

/** Returns false if no timer is set. */
export function advanceToNextTimer(): boolean {
  if (timers.size === 0) return false;
  advance(Math.max(0, Math.ceil(Math.min(...[...timers.values()].map(({ dueAt }) => dueAt)) - now())));
  return true;
}

/** From here on only `advance` moves the clock, so a pause measures the same on any machine. */
export function stopClock(): void {
  stoppedAt ??= realNow();
}

/** Ends every timer, and lets the clock run again. It is never set back, which would upset PostgreSQL's timers. */
export function resetClock(): void {
  [...timers.keys()].forEach(clearTimer);
  stoppedAt = undefined;
}
