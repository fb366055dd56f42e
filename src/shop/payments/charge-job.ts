import { db, transact, type Db } from "../../server/db";
import type { Payment } from "../../server/generated/client";
import type { Handler, Queue } from "../../server/jobs";
import { log } from "../../server/log";
import { returnStock } from "../catalogue";
import { withItems } from "../orders/order";
import { queues } from "../queues";
import type { ChargeResult, Provider } from "./provider";

/** About a minute and a half. Stripe replays its own 500s, so trying for longer seldom learns more. */
const RETRY_SECONDS = [1, 2, 4, 8, 15, 30, 30];

/** Charges a payment's card. However often this runs, the provider sees one key and charges once. */
export function chargeJob(charge: Provider, receipts: Queue = queues.receipt): Handler {
  return async (id, tries) => {
    const payment = await db.payment.findUnique({ where: { id } });
    if (payment?.status !== "pending") return;

    const tooLate = await keyMayBeForgotten(db, payment);
    const result: ChargeResult = tooLate
      ? { kind: "unknown", cause: "the provider may have forgotten the key" }
      : await charge(payment);

    const retryInSeconds = RETRY_SECONDS[tries - 1];
    if (result.kind === "unknown" && retryInSeconds && !tooLate) {
      log("payment-retry", { orderId: payment.orderId, tries, cause: result.cause });
      return { retryInSeconds };
    }

    const recorded = await transact(db, (tx) => record(tx, receipts, payment, result));
    if (recorded && result.kind === "unknown") {
      log("needs_review", { orderId: payment.orderId, paymentId: id, tries, cause: result.cause });
    }
  };
}

/** Stripe may drop a key after 24 h, and would then take a retry for a new charge. An hour is kept in hand. */
async function keyMayBeForgotten(db: Db, { createdAt }: Payment): Promise<boolean> {
  const [row] = await db.$queryRaw<{ old: boolean }[]>`
    SELECT to_timestamp(${createdAt.getTime() / 1000}::float8) < now() - interval '23 hours' AS "old"`;
  return row?.old !== false;
}

/** Returns false if another run of the job has recorded the outcome already. */
async function record(
  tx: Db,
  receipts: Queue,
  { id, orderId }: Payment,
  result: ChargeResult,
): Promise<boolean> {
  // A slow twin that did hear the answer may still replace "unknown". Nothing replaces an answer.
  const { count } = await tx.payment.updateMany({
    where: { id, status: result.kind === "unknown" ? "pending" : { in: ["pending", "unknown"] } },
    data: { status: result.kind, providerId: "providerId" in result ? result.providerId : undefined },
  });
  if (count === 0) return false;

  const where = { id: orderId };
  if (result.kind === "succeeded") {
    await tx.order.update({ where, data: { status: "paid" } });
    await receipts.enqueue(tx, orderId);
  } else if (result.kind === "declined") {
    const data = { status: "payment_failed", paymentError: result.message } as const;
    const { items } = await tx.order.update({ where, data, include: withItems });
    await returnStock(tx, items);
  } else {
    await tx.order.update({ where, data: { status: "needs_review" } });
  }
  return true;
}
