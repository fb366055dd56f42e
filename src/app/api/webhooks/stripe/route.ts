import { env } from "../../../../server/env";
import { receiveWebhook } from "../../../../shop/payments/webhook";

// Stripe has no guest and no origin: the signature is its only credential.
export function POST(request: Request): Promise<Response> {
  return receiveWebhook(request, env.STRIPE_WEBHOOK_SECRET);
}
