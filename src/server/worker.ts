import { setTimeout as sleep } from "node:timers/promises";

/** A job starts within this long, so an order is normally paid within a second. */
const POLL_MS = 200;
/** Jobs mostly wait on a provider, but each needs a connection now and then, and shoppers come first. */
const SLOTS = 5;

/**
 * Keeps up to `SLOTS` jobs running, and returns a function that stops once they have ended.
 * Neither `take` nor `run` may throw.
 * pg-boss's own worker waits for a whole batch, so one provider timeout would hold up every other order.
 */
export function startWorker<Job>(
  take: (count: number) => Promise<Job[]>,
  run: (job: Job) => Promise<void>,
): () => Promise<void> {
  const running = new Set<Promise<unknown>>();
  let stopping = false;

  async function loop(): Promise<void> {
    while (!stopping) {
      const free = SLOTS - running.size;
      const jobs = await take(free);
      for (const job of jobs) {
        const done: Promise<unknown> = run(job).finally(() => running.delete(done));
        running.add(done);
      }
      // Only a short batch means that the queue is empty. A backlog is worked off without a pause.
      if (jobs.length < free) await sleep(POLL_MS);
      else if (running.size === SLOTS) await Promise.race(running);
    }
    await Promise.all(running);
  }

  const looping = loop();
  return () => {
    stopping = true;
    return looping;
  };
}
