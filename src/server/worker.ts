/** Jobs that arrive within this long are taken in one statement. It also gives their transactions time to commit. */
export const SHORTEST_PAUSE_MS = 20;
/** An idle worker still looks this often, for retries that fall due and for the jobs of a process that has died. */
export const LONGEST_PAUSE_MS = 2000;

export interface Worker {
  /** Says that a job is about to appear. */
  wake(): void;
  /** Takes no more jobs, and resolves once those that are running have ended. */
  stop(): Promise<void>;
}

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Keeps up to `slots` jobs running. Neither `take` nor `run` may throw.
 * pg-boss's own worker waits for a whole batch, so one provider timeout would hold up every other order.
 *
 * It polls, because LISTEN does not work behind a pooler. Its pause doubles while it finds nothing, and `wake`
 * starts again from the shortest, so a new job starts promptly and an idle shop sends few statements.
 */
export function startWorker<Job>(
  slots: number,
  take: (count: number) => Promise<Job[]>,
  run: (job: Job) => Promise<void>,
): Worker {
  const running = new Set<Promise<unknown>>();
  let stopping = false;
  let pauseMs = SHORTEST_PAUSE_MS;
  let interrupt = (): void => {};

  async function pause(): Promise<void> {
    const optionalMs = pauseMs - SHORTEST_PAUSE_MS;
    pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS);
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, optionalMs);
      interrupt = () => resolve(clearTimeout(timer));
    });
    await sleep(SHORTEST_PAUSE_MS);
  }

  function wake(): void {
    pauseMs = SHORTEST_PAUSE_MS;
    interrupt();
  }

  async function loop(): Promise<void> {
    while (!stopping) {
      const free = slots - running.size;
      const jobs = await take(free);
      for (const job of jobs) {
        const done: Promise<unknown> = run(job).finally(() => running.delete(done));
        running.add(done);
      }
      if (jobs.length > 0) pauseMs = SHORTEST_PAUSE_MS;
      // Only a short batch means that the queue is empty. A backlog is worked off without a pause.
      if (jobs.length < free) await pause();
      else if (running.size === slots) await Promise.race(running);
    }
    await Promise.all(running);
  }

  const looping = loop();
  return {
    wake,
    stop() {
      stopping = true;
      wake();
      return looping;
    },
  };
}
