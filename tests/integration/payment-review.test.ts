import { afterAll, beforeEach, describe, expect, test, vi } from "vitest";
import { chargeJob } from "../../src/shop/payments/charge-job";
import { stripeProvider } from "../../src/shop/payments/provider";
import { listUnderReview, resumeAbandonedPayments, settleByHand } from "../../src/shop/payments/review";
import { startTestApp } from "../support/app";
import { DECLINED } from "../support/orders";
import { openPayment } from "../support/payments";
import { startProviderProxy } from "../support/provider";

const intercept = vi.fn((forward) => forward());
const proxy = await startProviderProxy(() => app.simulator.url, intercept);
const app = await startTestApp({ STRIPE_SECRET_KEY: "rkcs_test_ours", STRIPE_API_URL: proxy.url });
afterAll(() => app.stop().finally(proxy.stop));
beforeEach(() => void intercept.mockReset());

const run = (order, tries = 9) =>
  chargeJob(stripeProvider("rkcs_test_ours", proxy.url))(order.payment.id, tries);
const sendsOf = ({ id }) => proxy.calls.filter(({ orderId }) => orderId === id).length;
const failure = (status) => Response.json({ error: { type: "api_error" } }, { status });
const found = (...data) => Response.json({ object: "search_result", data });
const answerSearch = (answer) =>
  intercept.mockImplementation((forward, { path }) => (path.includes("/search") ? answer() : forward()));

const UNDER_REVIEW = { status: "needs_review", stock: 3, receipts: 0 };
const PAID = { status: "paid", paymentError: null, stock: 3, charges: 1, receipts: 1 };
const FAILED = { status: "payment_failed", stock: 5, charges: 0, receipts: 0 };

/** An order whose last quick try has just failed, before or after it reached the provider. */
async function underReview({ reached, paymentMethod }) {
  const order = await openPayment(app, { paymentMethod });
  intercept.mockImplementationOnce(async (forward) => (reached && (await forward()), failure(503)));
  await run(order, 8);
  expect(await order.state()).toMatchObject(UNDER_REVIEW);
  return order;
}

test("a payment that never reached the provider is sent again, and paid", async () => {
  const order = await underReview({ reached: false });

  expect(await run(order)).toBeUndefined();
  expect(await order.state()).toEqual(PAID);
});

describe.each(["1 minute", "25 hours", "90 days"])("%s after its answer was lost", (age) => {
  test.each([
    ["pm_card_visa", PAID],
    [DECLINED, { ...FAILED, paymentError: "Your card was declined." }],
    [
      "pm_card_authenticationRequired",
      { ...FAILED, paymentError: expect.stringContaining("authentication") },
    ],
  ])("%s is looked up, and not sent again", async (paymentMethod, end) => {
    const order = await underReview({ reached: true, paymentMethod });
    await order.age(age);

    expect(await run(order)).toBeUndefined();
    expect([await order.state(), sendsOf(order)]).toEqual([end, 1]);
  });
});

test("while the search lags or is down, the same key is sent again: one charge", async () => {
  for (const answer of [found, () => failure(500)]) {
    const order = await underReview({ reached: true });
    answerSearch(answer);
    await run(order);

    expect([await order.state(), sendsOf(order)]).toEqual([PAID, 2]);
  }
});

test("finding nothing fails the payment only once the search has had an hour to catch up", async () => {
  const order = await underReview({ reached: false });

  await order.age("23 hours 30 minutes");
  expect(await run(order)).toEqual({ retryInSeconds: 600 });
  expect(await order.state()).toMatchObject(UNDER_REVIEW);

  await order.age("30 minutes");
  expect(await run(order)).toBeUndefined();
  expect(await order.state()).toEqual({
    ...FAILED,
    paymentError: "We could not reach the payment provider.",
  });
  expect(sendsOf(order)).toBe(1);
});

test.each([
  ["a 503", () => failure(503)],
  ["a refused key", () => failure(401)],
  ["a gateway's JSON", () => Response.json({ message: "Bad gateway" }, { status: 502 })],
  ["an intent that is processing", () => found({ id: "pi_1", status: "processing" })],
])("after 24 hours, a search that answers with %s proves nothing, and nothing is sent", async (_, answer) => {
  const order = await underReview({ reached: true });
  await order.age("25 hours");
  answerSearch(answer);

  expect(await run(order)).toEqual({ retryInSeconds: 600 });
  expect([await order.state(), sendsOf(order)]).toMatchObject([{ ...UNDER_REVIEW, charges: 1 }, 1]);
});

test("an intent that was never confirmed is no decline, since a call may be about to confirm it", async () => {
  const order = await underReview({ reached: false });
  answerSearch(() => found({ id: "pi_1", status: "requires_payment_method", last_payment_error: null }));

  await run(order);

  expect(await order.state()).toEqual(PAID);
});

test("the pauses grow with the payment's age, and the order goes under review only once", async () => {
  const order = await underReview({ reached: false });
  intercept.mockImplementation(async () => failure(503));

  expect(await run(order)).toEqual({ retryInSeconds: 30 });
  await order.age("1 hour");
  expect((await run(order, 5000)).retryInSeconds).toBeCloseTo(360, -2);
  expect([order.logs("needs_review").length, order.logs("payment-retry").length]).toEqual([1, 2]);
});

test("a payment that version 0.1.0 gave up on gets one job, however many processes start", async () => {
  const order = await underReview({ reached: true });
  await app.db.payment.update({ where: { id: order.payment.id }, data: { status: "unknown" } });
  intercept.mockImplementation(async () => failure(503));

  await Promise.all([resumeAbandonedPayments(), resumeAbandonedPayments()]);
  await resumeAbandonedPayments();

  await expect.poll(() => order.logs("payment-retry")).toHaveLength(1);
  await expect.poll(order.jobs).toHaveLength(1);
  await app.db.$executeRaw`DELETE FROM pgboss.job WHERE data->>'id' = ${order.payment.id}`;
});

test.each([
  ["paid", true, PAID],
  ["failed", false, FAILED],
])("an operator finds an order and settles it as %s, once", async (verdict, reached, end) => {
  const order = await underReview({ reached });
  const listed = async () => (await listUnderReview()).filter(({ orderId }) => orderId === order.id);
  expect(await listed()).toMatchObject([{ paymentId: order.payment.id, cause: "StripeAPIError 503" }]);

  expect(await settleByHand({ number: order.number }, verdict)).toMatchObject({ settled: true });
  for (const again of ["paid", "failed"]) {
    expect(await settleByHand({ id: order.id }, again)).toMatchObject({ settled: false, status: end.status });
  }

  expect(await run(order)).toBeUndefined();
  expect([await order.state(), await listed(), sendsOf(order)]).toMatchObject([end, [], 1]);
});

test("a payment that an operator fails during a look-up is not sent again", async () => {
  const order = await underReview({ reached: false });
  answerSearch(async () => (await settleByHand({ id: order.id }, "failed"), found()));

  await run(order);

  expect([await order.state(), sendsOf(order)]).toMatchObject([FAILED, 1]);
});

test("a gateway's 402 is no decline, since the try before it may have charged", async () => {
  const order = await underReview({ reached: true });
  const unpaidBill = { error: { code: "402", message: "Payment required" } };
  intercept.mockImplementation(async () => Response.json(unpaidBill, { status: 402 }));

  await run(order);

  expect(await order.state()).toMatchObject({ ...UNDER_REVIEW, charges: 1 });
});

test("an operator cannot settle an order that is still being charged, or one that does not exist", async () => {
  const order = await openPayment(app);

  expect(await settleByHand({ id: order.id }, "failed")).toMatchObject({ settled: false, status: "pending" });
  expect(await settleByHand({ id: "nothing" }, "failed")).toBeUndefined();
});
