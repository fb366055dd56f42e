import { setTimeout as sleep } from "node:timers/promises";

/** A job starts within this long, so an order is normally paid within a second. */
const POLL_MS = 200;
/** Jobs mostly wait on a provider, but each needs a connection now and then, and shoppers come first. */
const SLOTS = 5;

/**
 * Keeps up to `SLOTS` jobs running, and returns a function that stops once they have ended.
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
      for (const job of await take(SLOTS - running.size)) {
        const done: Promise<unknown> = run(job).finally(() => running.delete(done));
        running.add(done);
      }
      await (running.size < SLOTS ? sleep(POLL_MS) : Promise.race(running));
    }
    await Promise.all(running);
  }

  const looping = loop();
  return () => {
    stopping = true;
    return looping;
  };
}
