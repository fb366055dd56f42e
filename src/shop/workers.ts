import type { Services } from "../server/services";
import { chargeJob } from "./payments/charge-job";
import type { Provider } from "./payments/provider";
import type { Mailer } from "./receipts/mailer";
import { receiptJob } from "./receipts/receipt-job";

/** Every process runs these, so there is nothing more to start, and any process finishes another's jobs. */
export function startWorkers(services: Services, provider: Provider, mailer: Mailer): void {
  services.queues.charge.work(chargeJob(services, provider));
  services.queues.receipt.work(receiptJob(services, mailer));
}
