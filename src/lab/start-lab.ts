import { db, pool } from "../server/db";
import { serveOnLoopback } from "../server/http/loopback";
import { queue } from "../server/jobs";
import { describeError, log } from "../server/log";
import { startOnce } from "../server/shared";
import { onStop } from "../server/stop";
import { chargeJob } from "../shop/payments/charge-job";
import { localSimulator } from "../shop/payments/local-simulator";
import { stripeProvider } from "../shop/payments/provider";
import { SIMULATOR_KEY } from "../shop/payments/simulator/simulator";
import { inboxOnly } from "../shop/receipts/mailer";
import { receiptJob } from "../shop/receipts/receipt-job";
import type { Lab } from "./lab";
import { createAdmission } from "./run/admission";
import { loseFirstAnswer } from "./run/lossy-gateway";
import { createTables, sweepGuests } from "./run/tables";
import { purgePlaceholders } from "./variants/placeholder";

const SWEEP_EVERY_MS = 60_000;

/** This process's lab. It has no tables, workers or timers until the first run asks for it. */
export const runningLab = (): Promise<Lab> => startOnce("lab", startLab);

/** The shop's own job handlers on queues of the lab's, so that no setting can send a run to Stripe or SMTP. */
async function startLab(): Promise<Lab> {
  await createTables(pool);
  const simulator = await localSimulator();

  const queues = { charge: queue("lab-charge"), receipt: queue("lab-receipt") };
  await queues.receipt.work(receiptJob(inboxOnly));
  await queues.charge.work(chargeJob(stripeProvider(SIMULATOR_KEY, simulator.url), queues.receipt));

  // The fault belongs to the queue, so it strikes whichever process takes the job.
  const lossyQueues = { ...queues, charge: queue("lab-lossy-charge") };
  const gateway = await serveOnLoopback((request) => loseFirstAnswer(db, simulator.url, request));
  onStop(gateway.stop);
  await lossyQueues.charge.work(chargeJob(stripeProvider(SIMULATOR_KEY, gateway.url), queues.receipt));

  const sweeping = setInterval(() => {
    Promise.all([sweepGuests(db), purgePlaceholders(db)]).catch((error) =>
      log("purge-error", describeError(error)),
    );
  }, SWEEP_EVERY_MS);
  onStop(() => clearInterval(sweeping));

  return { simulator, queues, lossyQueues, admit: createAdmission() };
}
