import type { Db } from "../../server/db";
import type { Queues } from "../../server/services";

/** A charge cannot be rolled back, so the transaction only writes down that one is owed. A job makes it. */
export async function startPayment(
  db: Db,
  queues: Queues,
  order: { id: string; totalCents: number },
  paymentMethod: string,
): Promise<void> {
  const payment = await db.payment.create({
    data: { orderId: order.id, amountCents: order.totalCents, paymentMethod },
  });
  await queues.charge.enqueue(db, payment.id);
}
