import type { Db } from "../../server/db";
import { Prisma } from "../../server/generated/client";
import { queues } from "../queues";

/**
 * A charge cannot be rolled back, so the transaction only writes down that one is owed. A job makes it.
 * A test order gets no job: whoever placed it runs the handler.
 */
export async function startPayment(
  db: Db,
  order: { id: string; totalCents: number },
  paymentMethod: string,
  { test = false } = {},
): Promise<void> {
  // SQL, so that the payment and its job are written in one round trip.
  const insertPayment = Prisma.sql`
    INSERT INTO "Payment" ("id", "orderId", "amountCents", "paymentMethod")
    VALUES (gen_random_uuid(), ${order.id}, ${order.totalCents}, ${paymentMethod}) RETURNING "id"`;
  await (test ? db.$executeRaw(insertPayment) : queues.charge.enqueueEach(db, insertPayment));
}
