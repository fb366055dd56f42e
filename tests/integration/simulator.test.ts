import { randomUUID } from "node:crypto";
import Stripe from "stripe";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { SIMULATOR_KEY, startSimulator } from "../../src/shop/payments/simulator/simulator";
import { openTestDatabase } from "../support/app";

const database = await openTestDatabase();
const simulator = await startSimulator(database.pool);
afterAll(() => simulator.stop().finally(database.stop));

function client({ url } = simulator, secretKey = SIMULATOR_KEY) {
  const { hostname: host, port } = new URL(url);
  return new Stripe(secretKey, { host, port, protocol: "http", maxNetworkRetries: 0, telemetry: false });
}

/** One order's calls through the official SDK, all under one key. An error is returned, not thrown. */
function newPayment() {
  const orderId = randomUUID();
  const usual = { amount: 2400, currency: "usd", payment_method: "pm_card_visa", confirm: true };
  return {
    key: orderId,
    send: (changes, stripe = client()) =>
      stripe.paymentIntents
        .create({ ...usual, metadata: { orderId }, ...changes }, { idempotencyKey: orderId })
        .catch((error) => error),
    charges: () => simulator.ledger.countCharges([orderId]),
  };
}

test("simultaneous calls with one key get one PaymentIntent, and all but one are marked as replays", async () => {
  const { send, charges } = newPayment();
  const intents = await Promise.all(Array.from({ length: 10 }, () => send()));

  expect(intents).toMatchObject(Array(10).fill({ id: intents[0].id, status: "succeeded", amount: 2400 }));
  expect(intents.filter(({ lastResponse }) => lastResponse.headers["idempotent-replayed"])).toHaveLength(9);
  expect(await charges()).toBe(1);
});

test.each([
  ["pm_card_visa_chargeDeclined", "generic_decline"],
  ["pm_card_visa_chargeDeclinedInsufficientFunds", "insufficient_funds"],
])("%s is a card error, which is replayed too", async (payment_method, decline_code) => {
  const { send, charges } = newPayment();
  const [first, again] = [await send({ payment_method }), await send({ payment_method })];

  expect(first).toMatchObject({
    type: "StripeCardError",
    statusCode: 402,
    code: "card_declined",
    decline_code,
  });
  expect(again.payment_intent).toMatchObject({ id: first.payment_intent.id });
  expect(await charges()).toBe(0);
});

test("other parameters under a used key are an idempotency error", async () => {
  const { send, charges } = newPayment();
  await send();

  expect(await send({ amount: 2500 })).toMatchObject({ type: "StripeIdempotencyError", statusCode: 400 });
  expect(await charges()).toBe(1);
});

test.each([{ amount: 49 }, { currency: undefined }, { payment_method: "pm_other" }, { confirm: false }])(
  "a call with %o fails validation, and leaves its key free",
  async (mistake) => {
    const { send } = newPayment();

    expect(await send(mistake)).toMatchObject({ statusCode: 400, param: Object.keys(mistake)[0] });
    expect((await send()).status).toBe("succeeded");
  },
);

test("a key is forgotten after 24 hours, and then charges again", async () => {
  const { key, send, charges } = newPayment();
  await send();
  const backdate = "UPDATE simulator.requests SET created_at = now() - interval '24:00:01' WHERE key = $1";
  await database.pool.query(backdate, [key]);
  await send();

  expect(await charges()).toBe(2);
});

test("the ledger outlives the simulator that wrote it", async () => {
  const { send, charges } = newPayment();
  const other = await startSimulator(database.pool);
  const first = await send({}, client(other)).finally(other.stop);

  expect((await send()).id).toBe(first.id);
  expect(await charges()).toBe(1);
});

test("a call with no key charges every time", async () => {
  const body = "amount=2400&currency=usd&payment_method=pm_card_visa&confirm=true&metadata[orderId]=unkeyed";
  const headers = { Authorization: `Bearer ${SIMULATOR_KEY}` };
  const send = () => fetch(`${simulator.url}/v1/payment_intents`, { method: "POST", headers, body });
  await Promise.all([send(), send()]);

  expect(await simulator.ledger.countCharges(["unkeyed"])).toBe(2);
});

test("it takes only test keys, and knows only PaymentIntents", async () => {
  expect((await newPayment().send({}, client(simulator, "not_a_test_key"))).statusCode).toBe(401);
  await expect(client().customers.list()).rejects.toMatchObject({ statusCode: 404 });
});

test("a search by metadata finds an intent, also among the answers that version 0.1.0 stored", async () => {
  const { key, send } = newPayment();
  const { payment_intent: intent } = await send({ payment_method: "pm_card_visa_chargeDeclined" });
  const search = async (id) =>
    (await client().paymentIntents.search({ query: `metadata['orderId']:'${id}'` })).data;
  expect([await search(key), await search(key.slice(0, -1))]).toEqual([[intent], []]);

  await database.pool.query(
    `UPDATE simulator.requests SET order_id = NULL,
       body = body::jsonb #- '{error,payment_intent,metadata}' #- '{error,payment_intent,last_payment_error}'
     WHERE key = $1`,
    [key],
  );
  expect(await search(key)).toEqual([intent]);
});

test("a new intent's event passes the SDK's check, and comes again until it is acknowledged", async () => {
  const events = [];
  const deliver = async (request) => {
    const signature = request.headers.get("Stripe-Signature");
    events.push(Stripe.webhooks.constructEvent(await request.text(), signature, "whsec_1"));
    return new Response(null, { status: events.length < 2 ? 500 : 200 });
  };
  const sender = await startSimulator(database.pool, { secret: "whsec_1", deliver, pausesMs: [0, 0, 0] });
  onTestFinished(sender.stop);
  const [payment, next] = [newPayment(), newPayment()];

  const intent = await payment.send({}, client(sender));
  await expect.poll(() => events).toHaveLength(2);
  await payment.send({}, client(sender));
  await next.send({ payment_method: "pm_card_visa_chargeDeclined" }, client(sender));

  const succeeded = { id: events[0].id, type: "payment_intent.succeeded", data: { object: intent } };
  await expect
    .poll(() => events)
    .toMatchObject([succeeded, succeeded, { type: "payment_intent.payment_failed" }]);
});
