/**
 * One clock for the learner's code, Prisma and the embedded database. So when time passes it passes for all three,
 * whether the file goes by `Date.now()`, by `now()` in SQL or by a timer.
 */
import { install } from "@sinonjs/fake-timers";

const realNow = Date.now;

/** The global timers stay real, for the harness. The learner's file is given this clock's, in load.ts. */
export const clock = install({
  toFake: ["Date", "performance", "hrtime", "Temporal"],
  ignoreMissingTimers: true,
});

// Once the clock is set back, a timer of PostgreSQL's own can be weeks ahead. Node would fire one that long at once.
const LONGEST_TIMER_MS = 2 ** 31 - 1;
globalThis.setTimeout = new Proxy(setTimeout, {
  apply: (start, _, [callback, ms = 0, ...args]) => start(callback, Math.min(ms, LONGEST_TIMER_MS), ...args),
});

/** Ends every timer, returns to the real time, and lets the clock run. */
export function resetClock(): void {
  clock.reset();
  clock.setSystemTime(realNow());
  clock.setTickMode({ mode: "interval", delta: 2 });
}

/** From here on only the harness moves the clock, so a pause measures the same on any machine. */
export const stopClock = (): void => clock.setTickMode({ mode: "manual" });
