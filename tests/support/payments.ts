import { randomUUID } from "node:crypto";
import Stripe from "stripe";
import { expect } from "vitest";
import { sampleOrder } from "./guest";
import { addProduct } from "./instance";

export const WEBHOOK_SECRET = "whsec_for_tests";

/**
 * An order for two of a product of its own, which has three left. Its payment is open and has no job,
 * so the test decides who settles it, and when.
 */
export async function openPayment(app, { paymentMethod = "pm_card_visa", status = "pending" } = {}) {
  const { db } = app;
  const product = await addProduct(app, 3);
  const { id, number, payments } = await db.order.create({
    data: {
      ...sampleOrder().customer,
      guestId: randomUUID(),
      status,
      totalCents: 200,
      items: { create: { productId: product.id, name: "Rare print", priceCents: 100, quantity: 2 } },
      payments: { create: { paymentMethod, amountCents: 200 } },
    },
    include: { payments: true },
  });
  const [payment] = payments;
  const rows = async (sql, value) => (await app.database.pool.query(sql, [value])).rows;
  const jobs = (of) => rows("SELECT name FROM pgboss.job WHERE data->>'id' = $1", of);

  return {
    id,
    number,
    payment,
    product,
    jobs: () => jobs(payment.id),
    logs: (event) => app.logs.filter((line) => line.event === event && line.orderId === id),
    /** Moves the payment, and the provider's memory of its key, into the past. */
    async age(interval) {
      const back = (column) => `${column} = ${column} - interval '${interval}'`;
      await rows(`UPDATE "Payment" SET ${back('"createdAt"')} WHERE id = $1`, payment.id);
      await rows(
        `UPDATE simulator.requests SET ${back("created_at")} WHERE key = $1`,
        `payment-${payment.id}`,
      );
    },
    /** Everything that the payment has led to, once any receipt has been sent. */
    async state() {
      await expect.poll(() => jobs(id), { timeout: 30_000 }).toEqual([]);
      const { status, paymentError } = await db.order.findUnique({ where: { id } });
      return {
        status,
        paymentError,
        stock: await product.stock(),
        charges: await app.simulator.ledger.countCharges([id]),
        receipts: await db.receipt.count({ where: { orderId: id } }),
      };
    },
  };
}

/** An event of the shape that Stripe documents, about the PaymentIntent of one of our payments. */
export function stripeEvent(outcome, paymentId, error = { message: "Your card was declined." }) {
  const intent = {
    id: `pi_${paymentId}`,
    object: "payment_intent",
    status: outcome === "succeeded" ? "succeeded" : "requires_payment_method",
    last_payment_error: outcome === "succeeded" ? null : { type: "card_error", ...error },
    metadata: { paymentId },
  };
  return {
    id: `evt_${randomUUID()}`,
    object: "event",
    type: `payment_intent.${outcome}`,
    data: { object: intent },
  };
}

/** Posts an event, indented as Stripe sends it and signed by the SDK. `signed` changes what is signed. */
export function deliver(app, event, signed = {}) {
  const payload = typeof event === "string" ? event : JSON.stringify(event, null, 2);
  const signature = Stripe.webhooks.generateTestHeaderString({ payload, secret: WEBHOOK_SECRET, ...signed });
  const headers = { "Content-Type": "application/json; charset=utf-8", "Stripe-Signature": signature };
  return fetch(`${app.url}/api/webhooks/stripe`, { method: "POST", headers, body: payload });
}
