import type { Pool } from "pg";
import { prismaStore } from "../idempotency/prisma";
import { startSimulator } from "../lab/simulator/simulator";
import type { Base } from "../lab/start-lab";
import { loadGuests } from "../server/guest";
import { startJobs } from "../server/jobs";
import type { Log } from "../server/log";
import type { Services } from "../server/services";
import { createDb } from "./database/client";

/** What the shop and the demo both stand on. It starts no worker, so it takes nobody's jobs. */
export async function startServices(pool: Pool, log: Log): Promise<Base & { stop: () => Promise<void> }> {
  const db = createDb(pool);
  const jobs = await startJobs(pool, log);
  const services: Services = {
    db,
    keys: prismaStore(db, { connectMs: pool.options.connectionTimeoutMillis }),
    queues: { charge: await jobs.open("charge"), receipt: await jobs.open("receipt") },
    guests: await loadGuests(db),
    log,
  };
  const simulator = await startSimulator(pool);
  return {
    pool,
    jobs,
    services,
    simulator,
    async stop() {
      await jobs.stop();
      await simulator.stop();
      await db.$disconnect();
    },
  };
}
