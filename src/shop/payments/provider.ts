import Stripe from "stripe";
import type { Payment } from "../../server/generated/client";
import { declined, type Outcome, type Unknown } from "./outcome";

export type Charge = Pick<Payment, "id" | "orderId" | "amountCents" | "paymentMethod">;

export interface Provider {
  /** Charges the card, or replays the answer to an earlier call for the same payment. */
  charge(payment: Charge): Promise<Outcome | Unknown>;
  /** Finds out what earlier calls did, and never charges. "untried" means that none has reached the card. */
  lookUp(payment: Charge): Promise<Outcome | Unknown | { kind: "untried" }>;
}

/** A card payment takes a second or two. Giving up on a call loses nothing, since the next one has the same key. */
const TIMEOUT_MS = 10_000;

/** One code path for Stripe and for the simulator: only the address differs. */
export function stripeProvider(secretKey: string, apiUrl = "https://api.stripe.com"): Provider {
  const { hostname: host, port, protocol } = new URL(apiUrl);
  const address =
    protocol === "http:" ? ({ protocol: "http", port: port || 80 } as const) : { port: port || 443 };
  // The job retries, and the SDK's retries would multiply with it. Even at 0, it resends once on a closed socket.
  const stripe = new Stripe(secretKey, {
    host,
    ...address,
    timeout: TIMEOUT_MS,
    maxNetworkRetries: 0,
    telemetry: false,
  });

  return {
    async charge(payment) {
      try {
        // Stripe refuses a known key with other parameters, so changing these would strand the payments under way.
        const intent = await stripe.paymentIntents.create(
          {
            amount: payment.amountCents,
            currency: "usd",
            payment_method: payment.paymentMethod,
            confirm: true,
            automatic_payment_methods: { enabled: true, allow_redirects: "never" },
            metadata: { orderId: payment.orderId, paymentId: payment.id },
          },
          // Derived from the row, so every try in every process sends the same key, before or after a crash.
          { idempotencyKey: `payment-${payment.id}` },
        );
        return outcomeOf(intent);
      } catch (error) {
        // Only a decline is a certain "no". Any other error speaks for this try, and an earlier one may have charged.
        if (!isDecline(error)) return unknown(error);
        // The SDK puts the request id into `error.message`. The raw message is the one meant for the shopper.
        return declined(error.payment_intent?.id, error.raw as Stripe.StripeRawError);
      }
    },

    async lookUp({ id }) {
      try {
        const { data } = await stripe.paymentIntents.search({ query: `metadata["paymentId"]:"${id}"` });
        // The SDK takes any JSON without an `error` for a success, a gateway's error page included.
        if (!Array.isArray(data)) return { kind: "unknown", cause: "no search result" };
        const intent = data.find(({ status }) => status === "succeeded") ?? data.find(wasConfirmed);
        return intent ? outcomeOf(intent) : { kind: "untried" };
      } catch (error) {
        return unknown(error);
      }
    },
  };
}

/** The SDK calls any 402 a card error, a gateway's included. */
function isDecline(error: unknown): error is Stripe.errors.StripeCardError {
  if (!(error instanceof Stripe.errors.StripeCardError)) return false;
  return error.rawType === "card_error" || !!error.payment_intent;
}

/** A call that fails at Stripe between creating an intent and confirming it leaves one that never met the card. */
function wasConfirmed({ status, last_payment_error }: Stripe.PaymentIntent): boolean {
  return status === "requires_payment_method" ? !!last_payment_error : status !== "requires_confirmation";
}

function outcomeOf({ id, status, last_payment_error }: Stripe.PaymentIntent): Outcome | Unknown {
  switch (status) {
    case "succeeded":
      return { kind: "succeeded", providerId: id };
    case "requires_action":
      // Authenticating takes the intent's client secret, which the shop gives to nobody. So this is final.
      return declined(id, { code: "authentication_required" });
    case "requires_payment_method":
    case "canceled":
      return declined(id, last_payment_error);
    default:
      return { kind: "unknown", cause: `status ${status}` };
  }
}

function unknown(error: unknown): Unknown {
  if (!(error instanceof Stripe.errors.StripeError)) throw error;
  return { kind: "unknown", cause: `${error.type} ${error.statusCode ?? ""}`.trim() };
}
