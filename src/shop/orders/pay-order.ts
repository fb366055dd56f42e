import type { Db } from "../../server/db";
import { takeStock } from "../catalogue";
import type { PayInput } from "../input";
import { startPayment } from "../payments/start-payment";
import { notPayable } from "../rejections";
import { findOrder, type Order } from "./order";

/** Tries another card after a decline. */
export async function payOrder(db: Db, guestId: string, input: PayInput): Promise<Order> {
  // Two tabs have two keys, so the key cannot help here. Only one of them can move the order on from "failed".
  const { count } = await db.order.updateMany({
    where: { id: input.orderId, guestId, status: "payment_failed" },
    data: { status: "pending", paymentError: null, cardsTried: { increment: 1 } },
  });
  const order = await findOrder(db, guestId, input.orderId);
  if (count === 0) throw notPayable(order.status);

  await startPayment(db, order, input.paymentMethod);
  // The decline gave the stock back, and someone else may have bought it since. Taken last, to lock it briefly.
  await takeStock(db, order.items);
  return order;
}
