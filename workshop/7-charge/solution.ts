import type { Payments } from "../kit";

/** The resolver calls this inside the order's transaction. */
export async function startPayment(shop: Payments, order: { id: string; totalCents: number }): Promise<void> {
  const payment = await shop.db.payment.create({
    data: { orderId: order.id, amountCents: order.totalCents, paymentMethod: "pm_card_visa" },
  });
  await shop.enqueue(shop.db, payment.id);
}

/** The worker calls this for each job, and again if it throws or the worker dies. */
export async function chargeJob(shop: Payments, paymentId: string): Promise<void> {
  const payment = await shop.db.payment.findUniqueOrThrow({ where: { id: paymentId } });
  if (payment.status !== "pending") return;

  const status = await shop.charge(payment, { idempotencyKey: `payment-${payment.id}` });
  await shop.db.payment.update({ where: { id: paymentId }, data: { status } });
}
