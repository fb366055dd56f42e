import type { Pool, PoolClient } from "pg";
import PgBoss from "pg-boss";
import { withSetupLock } from "./database/setup-lock";
import { pool, type Db } from "./db";
import { describeError, log } from "./log";
import { shared } from "./shared";
import { onStop } from "./stop";
import { startWorker } from "./worker";

/** Does the job for the row with this id. It may run more than once, and even twice at the same time. */
export type Handler = (id: string, tries: number) => Promise<{ retryInSeconds: number } | undefined>;

export interface Queue {
  /** Through the caller's transaction, so the job exists if and only if that commits. */
  enqueue(db: Db, id: string): Promise<void>;
  /** Makes the queue if it is new, and runs its jobs in this process until that stops. */
  work(handler: Handler): Promise<void>;
}

interface JobData {
  id: string;
  tries: number;
}

const JOB_OPTIONS = {
  // Longer than any provider's timeout. With the next two, a killed worker's job is taken up within 30 s.
  expireInSeconds: 20,
  retryDelay: 1,
  // These count crashes and database faults, which must never drop a job. Handlers decide when to give up.
  retryLimit: 1_000_000,
  retentionDays: 3650,
};
const MAINTENANCE_SECONDS = 2;

/** pg-boss shares our pool, because the embedded database has only one connection to give. */
const through = (client: Pool | PoolClient): PgBoss.Db => ({
  executeSql: (sql, values) => client.query(sql, values),
});

const within = (db: Db): PgBoss.Db => ({
  executeSql: async (sql, values: unknown[]) => ({
    rows: await db.$queryRawUnsafe<unknown[]>(sql, ...values),
  }),
});

const report = (error: unknown): void => log("job-error", describeError(error));

const boss = shared(
  "pg-boss",
  () => new PgBoss({ db: through(pool), schedule: false, maintenanceIntervalSeconds: MAINTENANCE_SECONDS }),
);

/** Installs pg-boss and starts its maintenance. It starts no worker. */
export async function startJobs(): Promise<void> {
  // `start` would install it too, but of two processes that both find it missing, the second can fail.
  await withSetupLock(pool, async (client) => {
    const installed = await new PgBoss({ db: through(client) }).isInstalled();
    if (!installed) await client.query(PgBoss.getConstructionPlans());
  });
  await boss.on("error", report).start();
  onStop(() => boss.stop({ graceful: false }));
}

export function queue(name: string): Queue {
  async function send(data: JobData, options: PgBoss.SendOptions): Promise<void> {
    const sent = await boss.send(name, data, { ...JOB_OPTIONS, ...options });
    if (!sent) throw new Error(`The queue "${name}" is missing.`);
  }

  async function run({ id: jobId, data }: PgBoss.Job<JobData>, handler: Handler): Promise<void> {
    try {
      const again = await handler(data.id, data.tries);
      if (again) await send({ ...data, tries: data.tries + 1 }, { startAfter: again.retryInSeconds });
      // Deleted, not completed: the maintenance reads the whole table each time, so it must stay small.
      await boss.deleteJob(name, jobId);
    } catch (error) {
      report(error);
      // If this fails as well, the job expires and is taken up then.
      await boss.fail(name, jobId).catch(report);
    }
  }

  return {
    enqueue: (db, id) => send({ id, tries: 1 }, { db: within(db) }),
    async work(handler) {
      // Two processes that create one queue at the same moment would deadlock.
      await withSetupLock(pool, (client) => new PgBoss({ db: through(client) }).createQueue(name));
      // While the database is down, `fetch` finds no jobs and does not throw.
      const take = (batchSize: number): Promise<PgBoss.Job<JobData>[]> =>
        boss.fetch<JobData>(name, { batchSize });
      onStop(startWorker(take, (job) => run(job, handler)));
    },
  };
}
