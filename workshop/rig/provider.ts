import { randomUUID } from "node:crypto";
import type { Db } from "../../src/server/db";
import type { Payment } from "../../src/server/generated/client";
import { insist } from "./failure";

/** What step 7 has to work with. */
export interface Payments {
  /** In `startPayment`, the order's transaction. In a job, the plain client. */
  db: Db;
  /** A job is a row, written through `db`. A worker runs it later, and again whenever it throws. */
  enqueue: (db: Db, paymentId: string) => Promise<void>;
  /** Calls the payment provider. Throws if no answer comes, and then the card may have been charged. */
  charge: (payment: Payment, options?: { idempotencyKey: string }) => Promise<"succeeded" | "declined">;
}

export interface Provider {
  charge: Payments["charge"];
  charges: number;
  /** How many more answers the network will lose, each after the provider has done its work. */
  answersToLose: number;
}

export const DECLINED_CARD = "pm_card_visa_chargeDeclined";
export const NO_ANSWER = new Error("The provider did not answer");

/** Keeps its books in memory: like a real provider's, they are beyond the reach of the shop's rollbacks. */
export function createProvider(): Provider {
  const requests = new Map<string, string>();

  const provider: Provider = {
    charges: 0,
    answersToLose: 0,
    async charge({ amountCents, paymentMethod }, options) {
      const key = options?.idempotencyKey ?? randomUUID();
      const asked = `${amountCents} ${paymentMethod}`;
      const declined = paymentMethod === DECLINED_CARD;
      insist(
        (requests.get(key) ?? asked) === asked,
        "The provider refused the key: it was first used for another card or amount.",
        "Each payment needs a key of its own. Derive it from the payment, not from the order.",
      );
      if (!requests.has(key) && !declined) provider.charges++;
      requests.set(key, asked);

      if (provider.answersToLose-- > 0) throw NO_ANSWER;
      return declined ? "declined" : "succeeded";
    },
  };
  return provider;
}
