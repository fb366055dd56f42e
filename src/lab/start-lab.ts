import type { Pool } from "pg";
import { serveOnLoopback } from "../server/http/loopback";
import type { Jobs } from "../server/jobs";
import { describeError } from "../server/log";
import type { Services } from "../server/services";
import { chargeJob } from "../shop/payments/charge-job";
import { stripeProvider } from "../shop/payments/provider";
import { inboxOnly } from "../shop/receipts/mailer";
import { startWorkers } from "../shop/workers";
import type { Lab } from "./lab";
import { createAdmission } from "./run/admission";
import { loseFirstAnswer } from "./run/lossy-gateway";
import { createTables, sweepGuests } from "./run/tables";
import { SIMULATOR_KEY, type Simulator } from "./simulator/simulator";
import { purgePlaceholders } from "./variants/placeholder";

/** What the lab stands on. */
export interface Base {
  pool: Pool;
  jobs: Jobs;
  services: Services;
  simulator: Simulator;
}

const SWEEP_EVERY_MS = 60_000;

/** The shop's own job handlers on queues of the lab's, so that no setting can send a run to Stripe or SMTP. */
export async function startLab(
  { pool, jobs, services, simulator }: Base,
  { shopUsesSimulator }: Pick<Lab, "shopUsesSimulator">,
): Promise<Lab & { stop: () => Promise<void> }> {
  const { db, log } = services;
  await createTables(pool);

  const queues = { charge: await jobs.open("lab-charge"), receipt: await jobs.open("lab-receipt") };
  startWorkers({ ...services, queues }, stripeProvider(SIMULATOR_KEY, simulator.url), inboxOnly);

  // The fault belongs to the queue, so it strikes whichever process takes the job.
  const lossyQueues = { ...queues, charge: await jobs.open("lab-lossy-charge") };
  const gateway = await serveOnLoopback((request) => loseFirstAnswer(db, simulator.url, request));
  lossyQueues.charge.work(chargeJob({ ...services, queues }, stripeProvider(SIMULATOR_KEY, gateway.url)));

  const sweeping = setInterval(() => {
    Promise.all([sweepGuests(db), purgePlaceholders(db)]).catch((error) =>
      log("purge-error", describeError(error)),
    );
  }, SWEEP_EVERY_MS);

  return {
    simulator,
    shopUsesSimulator,
    queues,
    lossyQueues,
    admit: createAdmission(),
    stop() {
      clearInterval(sweeping);
      return gateway.stop();
    },
  };
}
