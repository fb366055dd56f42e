import { EventEmitter, once } from "node:events";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { transact } from "../../src/server/db";
import { payOrder } from "../../src/shop/orders/pay-order";
import { chargeJob } from "../../src/shop/payments/charge-job";
import { startTestApp } from "../support/app";
import { placeOrder } from "../support/orders";
import { openPayment } from "../support/payments";
import { startProviderProxy } from "../support/provider";

const intercept = vi.fn((forward) => forward());
const provider = await startProviderProxy(() => app.simulator.url, intercept);
const app = await startTestApp({ STRIPE_SECRET_KEY: "sk_test_ours", STRIPE_API_URL: provider.url });
afterAll(() => app.stop().finally(provider.stop));

const where = { id: "hourglass" };
const items = [{ productId: "hourglass", quantity: 1 }];
const stock = async () => (await app.db.product.findUnique({ where })).stock;
beforeEach(async () => {
  intercept.mockReset();
  await app.db.product.update({ where, data: { stock: 5 } });
});

const failure = (status, type = "api_error") => Response.json({ error: { type } }, { status });
const keysOf = ({ id }) => provider.calls.filter(({ orderId }) => orderId === id).map(({ key }) => key);

/** Lets the next call through, and holds its answer (or `instead`) back until `release`. */
function holdNextAnswer(instead) {
  const gate = new EventEmitter();
  intercept.mockImplementationOnce(async (forward) => {
    const answer = await forward();
    gate.emit("held");
    await once(gate, "release");
    return instead ?? answer;
  });
  return { held: once(gate, "held"), release: () => gate.emit("release") };
}

test("the SDK confirms a PaymentIntent at STRIPE_API_URL, under a key derived from the payment row", async () => {
  const order = await placeOrder(app);
  await order.settled();

  const payment = await app.db.payment.findFirst({ where: { orderId: order.id } });
  expect(payment).toMatchObject({ status: "succeeded", providerId: expect.stringMatching(/^pi_/) });
  expect(provider.calls.filter(({ orderId }) => orderId === order.id)).toMatchObject([
    {
      path: "/v1/payment_intents",
      authorization: "Bearer sk_test_ours",
      key: `payment-${payment.id}`,
    },
  ]);
  // Stripe refuses a key with other parameters, so a retry of an earlier version's payment must send exactly these.
  expect(provider.calls.find(({ orderId }) => orderId === order.id).form).toEqual({
    amount: "2400",
    currency: "usd",
    confirm: "true",
    payment_method: "pm_card_visa",
    "automatic_payment_methods[enabled]": "true",
    "automatic_payment_methods[allow_redirects]": "never",
    "metadata[orderId]": order.id,
    "metadata[paymentId]": payment.id,
  });
});

test.each([
  ["a 500 (woocommerce-gateway-stripe#2477)", () => failure(500)],
  ["a cut connection", () => undefined],
  ["a gateway's HTML page", () => new Response("<h1>Bad gateway</h1>", { status: 502 })],
  ["a conflict", () => failure(409, "idempotency_error")],
  ["a rate limit", () => failure(429, "invalid_request_error")],
  ["an intent that is still processing", () => Response.json({ id: "pi_1", status: "processing" })],
])("%s after the charge is retried with the same key: one charge", async (_, fault) => {
  const failAfterCharging = (forward) => forward().then(fault);
  intercept.mockImplementationOnce(failAfterCharging).mockImplementationOnce(failAfterCharging);
  const order = await placeOrder(app);

  expect((await order.settled()).status).toBe("paid");
  expect(keysOf(order)).toEqual(Array(3).fill(keysOf(order)[0]));
  expect(await order.charges()).toEqual([2400]);
  expect(await order.inbox()).toHaveLength(1);
});

test("a provider that never answers holds no transaction and no other order, and is tried again", async () => {
  const { held } = holdNextAnswer();
  const slow = await placeOrder(app);
  await held;

  // The embedded database has one connection, so an open transaction would stop all of this.
  expect((await (await placeOrder(app)).settled()).status).toBe("paid");
  expect((await slow.settled()).status).toBe("paid");
  expect(slow.logs("payment-retry")).toMatchObject([{ cause: "StripeConnectionError" }]);
  expect(await slow.charges()).toEqual([2400]);
});

test("when the quick retries run out, the order needs review and keeps its stock until the provider is back", async () => {
  intercept.mockImplementation((forward) => forward().then(() => failure(503)));
  const order = await placeOrder(app, { items });
  const settled = order.settled();

  await expect.poll(() => order.logs("needs_review"), { timeout: 50_000 }).not.toEqual([]);
  expect(order.logs("needs_review")).toMatchObject([{ tries: 8, cause: "StripeAPIError 503" }]);
  expect((await order.now()).status).toBe("needs_review");
  expect((await order.pay("pm_card_visa")).status).toBe(412);
  expect([await order.charges(), await order.inbox(), await stock()]).toEqual([[4800], [], 4]);
  intercept.mockReset();

  expect((await settled).status).toBe("paid");
  const payment = await app.db.payment.findFirst({ where: { orderId: order.id } });
  expect(new Set(keysOf(order))).toEqual(new Set([`payment-${payment.id}`]));
  expect([await order.charges(), (await order.inbox()).length, await stock()]).toEqual([[4800], 1, 4]);
});

test.each([
  [22, 2],
  [23, 1],
])("a payment that is %i hours old is sent to the provider %i times, and ends paid", async (hours, calls) => {
  const { held, release } = holdNextAnswer(failure(500));
  const order = await placeOrder(app);
  await held;
  const createdAt = new Date(Date.now() - hours * 3_600_000 - 60_000);
  await app.db.payment.updateMany({ where: { orderId: order.id }, data: { createdAt } });
  release();

  expect((await order.settled()).status).toBe("paid");
  expect(keysOf(order)).toHaveLength(calls);
  expect(await order.charges()).toEqual([2400]);
});

const UNKNOWN = { kind: "unknown", cause: "no answer" };
const SUCCEEDED = { kind: "succeeded", providerId: "pi_1" };
const REFUSED = { kind: "declined", message: "No." };

test.each([
  { first: REFUSED, late: REFUSED, status: "payment_failed", left: 5 },
  { first: SUCCEEDED, late: UNKNOWN, status: "paid", left: 3 },
  { first: SUCCEEDED, late: REFUSED, status: "paid", left: 3 },
  { first: REFUSED, late: SUCCEEDED, status: "paid", left: 3 },
  { first: REFUSED, late: UNKNOWN, status: "payment_failed", left: 5 },
  { first: UNKNOWN, late: SUCCEEDED, status: "paid", left: 3 },
  { first: UNKNOWN, late: REFUSED, status: "payment_failed", left: 5 },
])("twin runs that hear $first.kind, then $late.kind, leave it $status", async (twins) => {
  const order = await openPayment(app);
  const lastTry = (charge) => chargeJob({ charge })(order.payment.id, 8);

  // The first run starts and ends while the late one waits for the provider.
  await lastTry(() => lastTry(async () => twins.first).then(() => twins.late));

  expect(await order.state()).toMatchObject({ status: twins.status, stock: twins.left });
});

test.each([REFUSED, UNKNOWN])(
  "a twin run that hears $kind late leaves the next card's payment alone",
  async (late) => {
    const order = await openPayment(app);
    const lastTry = (charge) => chargeJob({ charge })(order.payment.id, 8);
    const { guestId } = await app.db.order.findUnique({ where: { id: order.id } });
    const { held, release } = holdNextAnswer();

    await lastTry(async () => {
      await lastTry(async () => REFUSED);
      await transact(app.db, (db) =>
        payOrder(db, guestId, { orderId: order.id, paymentMethod: "pm_card_visa" }),
      );
      await held;
      return late;
    });

    expect(await order.state()).toMatchObject({ status: "pending", stock: 3 });
    release();
    await expect.poll(order.state).toMatchObject({ status: "paid", stock: 3, charges: 1 });
  },
);
