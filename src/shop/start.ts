import { db, keys } from "../server/db";
import { env } from "../server/env";
import { queueApart } from "../server/load-shedding";
import { describeError, log } from "../server/log";
import { startOnce } from "../server/shared";
import { startServer } from "../server/start";
import { onStop } from "../server/stop";
import { asksForScarce, listProducts } from "./catalogue";
import { chargeJob } from "./payments/charge-job";
import { localSimulator, shopUsesSimulator } from "./payments/local-simulator";
import { stripeProvider } from "./payments/provider";
import { resumeAbandonedPayments } from "./payments/review";
import { SIMULATOR_KEY } from "./payments/simulator/simulator";
import { queues } from "./queues";
import { inboxOnly, smtpMailer } from "./receipts/mailer";
import { receiptJob } from "./receipts/receipt-job";

/** An expired key counts as new whether or not it has been purged, so this only bounds the table's size. */
const PURGE_EVERY_MS = 60_000;

/** Everything but the web server. Every process runs the workers, so any of them finishes another's jobs. */
export function startShop(database: { dataDir?: string }): Promise<void> {
  return startOnce("shop", async () => {
    await startServer(database);
    // Read once now, so that even the first orders are known to be for a scarce product or not.
    await listProducts(db);
    queueApart(asksForScarce);
    await startWorkers();
    await resumeAbandonedPayments();
    startPurging();
  });
}

async function startWorkers(): Promise<void> {
  const apiUrl = shopUsesSimulator() ? (await localSimulator()).url : env.STRIPE_API_URL;
  // Receipts first: a charge that is already waiting needs their queue to exist.
  await queues.receipt.work(receiptJob(env.SMTP_URL ? smtpMailer(env.SMTP_URL) : inboxOnly));
  const provider = stripeProvider(env.STRIPE_SECRET_KEY ?? SIMULATOR_KEY, apiUrl);
  await queues.charge.work(chargeJob(provider), { concurrency: env.PAYMENT_CONCURRENCY });
}

function startPurging(): void {
  // One purge at a time, since a backlog can take longer than the interval to clear.
  let running: Promise<unknown> | undefined;
  function purge(): void {
    running ??= keys
      .purge()
      .catch((error) => log("purge-error", describeError(error)))
      .finally(() => (running = undefined));
  }
  const timer = setInterval(purge, PURGE_EVERY_MS);
  onStop(() => clearInterval(timer));
  purge();
}
