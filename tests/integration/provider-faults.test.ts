import { EventEmitter, once } from "node:events";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { placeOrder as placeWith } from "../../src/shop/orders/place-order";
import { chargeJob } from "../../src/shop/payments/charge-job";
import { startTestApp } from "../support/app";
import { sampleOrder } from "../support/guest";
import { placeOrder } from "../support/orders";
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
      form: { amount: "2400", currency: "usd", confirm: "true", payment_method: "pm_card_visa" },
    },
  ]);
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

test("when the retries run out, the order needs review, keeps its stock and is never charged again", async () => {
  intercept.mockImplementation((forward) => forward().then(() => failure(500)));
  const order = await placeOrder(app, { items });

  expect((await order.settled()).status).toBe("needs_review");
  expect(order.logs("needs_review")).toMatchObject([{ tries: 8, cause: "StripeAPIError 500" }]);
  expect((await order.pay("pm_card_visa")).status).toBe(412);
  const payment = await app.db.payment.findFirst({ where: { orderId: order.id } });
  await app.queues.charge.enqueue(app.db, payment.id);
  await order.settled();

  expect(keysOf(order)).toEqual(Array(8).fill(`payment-${payment.id}`));
  expect([await order.charges(), await order.inbox(), await stock()]).toEqual([[4800], [], 4]);
});

test.each([
  [22, "paid", 2],
  [23, "needs_review", 1],
])("a payment that is %i hours old ends %s, with %i sent to the provider", async (hours, status, calls) => {
  const { held, release } = holdNextAnswer(failure(500));
  const order = await placeOrder(app);
  await held;
  const createdAt = new Date(Date.now() - hours * 3_600_000 - 60_000);
  await app.db.payment.updateMany({ where: { orderId: order.id }, data: { createdAt } });
  release();

  expect((await order.settled()).status).toBe(status);
  expect(keysOf(order)).toHaveLength(calls);
  expect(order.logs("needs_review")).toHaveLength(2 - calls);
});

const UNKNOWN = { kind: "unknown", cause: "no answer" };
const SUCCEEDED = { kind: "succeeded", providerId: "pi_1" };
const REFUSED = { kind: "declined", message: "No." };

test.each([
  { first: REFUSED, late: REFUSED, status: "payment_failed", left: 5 },
  { first: SUCCEEDED, late: UNKNOWN, status: "paid", left: 4 },
  { first: UNKNOWN, late: SUCCEEDED, status: "paid", left: 4 },
  { first: UNKNOWN, late: REFUSED, status: "payment_failed", left: 5 },
])("twin runs that hear $first.kind, then $late.kind, leave it $status", async (twins) => {
  const noJobs = { enqueue: vi.fn() };
  const { id } = await placeWith(app.db, "a guest", sampleOrder({ items }), noJobs);
  const payment = await app.db.payment.findFirst({ where: { orderId: id } });
  const lastTry = (charge) => chargeJob(charge)(payment.id, 8);

  // The first run starts and ends while the late one waits for the provider.
  await lastTry(() => lastTry(async () => twins.first).then(() => twins.late));

  expect((await app.db.order.findUnique({ where: { id } })).status).toBe(twins.status);
  expect(await stock()).toBe(twins.left);
});
