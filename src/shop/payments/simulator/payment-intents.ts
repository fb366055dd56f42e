import { randomBytes } from "node:crypto";
import type { Ledger } from "./ledger";

/** Stripe's test payment methods, and why each is declined. */
const CARDS = new Map([
  ["pm_card_visa", undefined],
  ["pm_card_visa_chargeDeclined", { decline_code: "generic_decline", message: "Your card was declined." }],
  [
    "pm_card_visa_chargeDeclinedInsufficientFunds",
    { decline_code: "insufficient_funds", message: "Your card has insufficient funds." },
  ],
]);

const newId = (prefix: string): string => `${prefix}_${randomBytes(12).toString("hex")}`;

const failure = (status: number, message: string, more?: object): Response =>
  Response.json({ error: { type: "invalid_request_error", message, ...more } }, { status });

/**
 * `POST /v1/payment_intents` with `confirm=true`, after Stripe's documented behaviour: the first answer to a key
 * is replayed, declines included; other parameters under that key are an error; a request that fails
 * validation is not remembered; and a request with no key charges every time.
 */
export async function createPaymentIntent(ledger: Ledger, request: Request): Promise<Response> {
  if (request.method !== "POST" || new URL(request.url).pathname !== "/v1/payment_intents") {
    return failure(404, "The simulator knows only POST /v1/payment_intents.");
  }
  if (!/^Bearer [sr]k_test_/.test(request.headers.get("Authorization") ?? "")) {
    return failure(401, "Send a test key as a Bearer token.");
  }

  const form = new URLSearchParams(await request.text());
  form.sort();
  const key = request.headers.get("Idempotency-Key") ?? newId("unkeyed");
  const amount = Number(form.get("amount"));
  const card = form.get("payment_method") ?? "";
  if (key.length > 255) return failure(400, "An idempotency key has at most 255 characters.");
  if (!Number.isInteger(amount) || amount < 50 || amount > 99_999_999) {
    return failure(400, "The amount must be from 50 to 99999999 cents.", { param: "amount" });
  }
  if (form.get("currency") !== "usd")
    return failure(400, "The simulator needs currency=usd.", { param: "currency" });
  if (!CARDS.has(card))
    return failure(400, "No such payment method.", { code: "resource_missing", param: "payment_method" });
  if (form.get("confirm") !== "true")
    return failure(400, "The simulator needs confirm=true.", { param: "confirm" });

  const decline = CARDS.get(card);
  const charge = decline
    ? undefined
    : { id: newId("ch"), amountCents: amount, orderId: form.get("metadata[orderId]") };
  const intent = {
    id: newId("pi"),
    object: "payment_intent",
    amount,
    currency: form.get("currency"),
    status: decline ? "requires_payment_method" : "succeeded",
    latest_charge: charge?.id ?? null,
    livemode: false,
  };
  const body = decline
    ? { error: { type: "card_error", code: "card_declined", ...decline, payment_intent: intent } }
    : intent;

  const parameters = form.toString();
  const held = await ledger.record(
    { key, parameters, status: decline ? 402 : 200, body: JSON.stringify(body) },
    charge,
  );
  if (held.parameters !== parameters) {
    return failure(400, "This idempotency key was first used with other parameters.", {
      type: "idempotency_error",
    });
  }
  const headers = {
    "Content-Type": "application/json",
    ...(held.replayed && { "Idempotent-Replayed": "true" }),
  };
  return new Response(held.body, { status: held.status, headers });
}
