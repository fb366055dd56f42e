/** Resolves to a function that frees the slot, or to nothing if there was no slot to be had in time. */
export type Limiter = () => Promise<(() => void) | undefined>;

interface Limits {
  slots: number;
  maxWaiting: number;
  maxWaitMs: number;
}

/** Hands out a few slots in order of arrival, and refuses at once whoever would most likely wait in vain. */
export function createLimiter({ slots, maxWaiting, maxWaitMs }: Limits): Limiter {
  const waiting = new Set<{ since: number; admit: () => void }>();
  let free = slots;

  function release(): void {
    const [oldest] = waiting;
    if (oldest) oldest.admit();
    else free++;
  }

  return async () => {
    if (free > 0) {
      free--;
      return release;
    }
    const [oldest] = waiting;
    const movesTooSlowly = oldest && performance.now() - oldest.since > maxWaitMs / 2;
    if (waiting.size >= maxWaiting || movesTooSlowly) return undefined;

    return new Promise((resolve) => {
      const waiter = { since: performance.now(), admit: () => endWait(release) };
      const timer = setTimeout(endWait, maxWaitMs);
      function endWait(slot?: () => void): void {
        clearTimeout(timer);
        waiting.delete(waiter);
        resolve(slot);
      }
      waiting.add(waiter);
    });
  };
}
