import type { Db } from "../../server/db";
import type { Queue } from "../../server/jobs";
import { queues } from "../queues";

/** A charge cannot be rolled back, so the transaction only writes down that one is owed. A job makes it. */
export async function startPayment(
  db: Db,
  order: { id: string; totalCents: number },
  paymentMethod: string,
  charges: Queue = queues.charge,
): Promise<void> {
  const payment = await db.payment.create({
    data: { orderId: order.id, amountCents: order.totalCents, paymentMethod },
  });
  await charges.enqueue(db, payment.id);
}
