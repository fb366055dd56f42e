import type { Payments } from "../kit";

/** One call to the provider. */
export interface Call {
  paymentId: string;
  key: string | undefined;
  amountCents: number;
  /** Whether this call took money. A replay and a decline do not. */
  charged: boolean;
}

export interface Provider {
  charge: Payments["charge"];
  calls: Call[];
  /** How many more new requests it will decline. */
  cardsToDecline: number;
}

/** Keeps its books in memory: like a real provider's, they are beyond the reach of the shop's rollbacks. */
export function createProvider(): Provider {
  const answers = new Map<string | undefined, "succeeded" | "declined">();

  const provider: Provider = {
    calls: [],
    cardsToDecline: 0,
    async charge({ id, amountCents }, options) {
      // A key travels as a header, so it is text, and an empty one is none.
      const key = options?.idempotencyKey ? String(options.idempotencyKey) : undefined;
      const replayed = key === undefined ? undefined : answers.get(key);
      const answer = replayed ?? (provider.cardsToDecline-- > 0 ? "declined" : "succeeded");
      answers.set(key, answer);
      provider.calls.push({ paymentId: id, key, amountCents, charged: !replayed && answer === "succeeded" });
      return answer;
    },
  };
  return provider;
}
