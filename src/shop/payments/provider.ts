import Stripe from "stripe";
import type { Payment } from "../../server/generated/client";

export type ChargeResult =
  | { kind: "succeeded"; providerId: string }
  | { kind: "declined"; providerId?: string; message: string }
  /** The card may or may not have been charged. */
  | { kind: "unknown"; cause: string };

export type Provider = (payment: Payment) => Promise<ChargeResult>;

/** Well inside the 20 s after which a job counts as abandoned. */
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

  return async (payment) => {
    try {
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
      if (intent.status === "succeeded") return { kind: "succeeded", providerId: intent.id };
      return { kind: "unknown", cause: `status ${intent.status}` };
    } catch (error) {
      if (!(error instanceof Stripe.errors.StripeError)) throw error;
      // Only a decline is a certain "no". Any other error speaks for this try, and an earlier one may have charged.
      if (error.type !== "StripeCardError")
        return { kind: "unknown", cause: `${error.type} ${error.statusCode ?? ""}`.trim() };
      return { kind: "declined", providerId: error.payment_intent?.id, message: error.message };
    }
  };
}
