import type { Db } from "../../server/db";
import type { OrderStatus } from "../../server/generated/client";
import type { Queue } from "../../server/jobs";
import { log } from "../../server/log";
import { returnStock } from "../catalogue";
import { withItems } from "../orders/order";
import { queues } from "../queues";
import type { Decline, Outcome } from "./outcome";

/** Where a paid order's receipt is enqueued. The lab gives a stand-in, and runs the job itself. */
export type Receipts = Pick<Queue, "enqueue">;

/**
 * Records a payment's outcome in the transaction `db`. The charge job, the webhook and `order-once settle` all end
 * here, and may race. Each begins with a conditional update of the payment's row, so only one of them acts.
 * A success replaces a decline and nothing replaces a success, so the order of their arrival does not matter.
 * Returns false if the outcome was known already, or came too late.
 */
export async function settle(
  db: Db,
  paymentId: string,
  outcome: Outcome,
  receipts: Receipts = queues.receipt,
): Promise<boolean> {
  const { providerId } = outcome;
  const isNews =
    outcome.kind === "succeeded"
      ? await markPaid(db, paymentId, outcome, receipts)
      : await markFailed(db, paymentId, outcome);
  // An operator's verdict has no provider's id, so the provider's own answer may still have that to add.
  if (!isNews && providerId) {
    await db.payment.updateMany({ where: { id: paymentId, providerId: null }, data: { providerId } });
  }
  return isNews;
}

async function markPaid(db: Db, paymentId: string, outcome: Outcome, receipts: Receipts): Promise<boolean> {
  // One statement, because every paid order comes this way.
  const [order] = await db.$queryRaw<{ id: string; was: OrderStatus }[]>`
    WITH payment AS (
      UPDATE "Payment" SET "status" = 'succeeded', "providerId" = coalesce(${outcome.providerId ?? null}, "providerId")
      WHERE "id" = ${paymentId} AND "status" <> 'succeeded' RETURNING "orderId"
    ), before AS (
      SELECT "id", "status" FROM "Order" WHERE "id" = (SELECT "orderId" FROM payment) FOR NO KEY UPDATE
    )
    UPDATE "Order" SET "status" = 'paid', "paymentError" = NULL FROM before WHERE "Order"."id" = before."id"
    RETURNING before."id", before."status"::text AS "was"`;
  if (!order) return false;

  // A payment that had been reported as failed went through after all, and so did another card.
  if (order.was === "paid") log("refund-needed", { orderId: order.id, paymentId });
  else await receipts.enqueue(db, order.id);
  if (order.was === "payment_failed") await takeStockBack(db, order.id);
  return true;
}

async function markFailed(db: Db, paymentId: string, { providerId, message }: Decline): Promise<boolean> {
  const [payment] = await db.payment.updateManyAndReturn({
    where: { id: paymentId, status: { in: ["pending", "unknown"] } },
    data: { status: "declined", providerId },
  });
  if (!payment) return false;

  const { count } = await db.order.updateMany({
    where: { id: payment.orderId, status: { in: ["pending", "needs_review"] } },
    data: { status: "payment_failed", paymentError: message },
  });
  if (count > 0) await returnStock(db, await itemsOf(db, payment.orderId));
  return true;
}

/** The decline returned the stock. The money has moved, so the order stands even if that stock has been sold. */
async function takeStockBack(db: Db, orderId: string): Promise<void> {
  for (const { productId, quantity } of await itemsOf(db, orderId)) {
    const [product] = await db.$queryRaw<{ stock: number }[]>`
      SELECT "stock" FROM "Product" WHERE "id" = ${productId} AND "stock" IS NOT NULL FOR NO KEY UPDATE`;
    if (!product) continue;
    const left = product.stock - quantity;
    if (left < 0) log("oversold", { orderId, productId, missing: -left });
    await db.product.update({ where: { id: productId }, data: { stock: Math.max(left, 0) } });
  }
}

const itemsOf = (db: Db, orderId: string): Promise<{ productId: string; quantity: number }[]> =>
  db.orderItem.findMany({ where: { orderId }, orderBy: withItems.items.orderBy });
