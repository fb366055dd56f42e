/** A certain answer about a payment. `providerId` is the id of its PaymentIntent. */
export type Outcome = { kind: "succeeded"; providerId?: string } | Decline;
export type Decline = { kind: "declined"; providerId?: string; message: string };

/** The card may or may not have been charged. */
export interface Unknown {
  kind: "unknown";
  cause: string;
}

const NEEDS_AUTHENTICATION = "Your card needs authentication, which this shop does not support.";
const AUTHENTICATION_CODES = [
  "authentication_required",
  "payment_intent_authentication_failure",
  "requires_action_not_handled",
];

/** A decline in words for the shopper, from the error object of an API response or a PaymentIntent. */
export function declined(
  providerId: string | undefined,
  error?: { code?: string | null; message?: string | null } | null,
): Outcome {
  const message = AUTHENTICATION_CODES.includes(error?.code ?? "") ? NEEDS_AUTHENTICATION : error?.message;
  return { kind: "declined", providerId, message: message || "The payment did not go through." };
}
