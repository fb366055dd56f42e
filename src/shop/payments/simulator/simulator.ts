import type { Pool } from "pg";
import { serveOnLoopback, type Listening } from "../../../server/http/loopback";
import { openLedger, type Ledger } from "./ledger";
import { createPaymentIntent } from "./payment-intents";

export const SIMULATOR_KEY = "sk_test_simulator";

export interface Simulator extends Listening {
  ledger: Ledger;
}

/** A stand-in for Stripe on a loopback port of its own, so it is no public route and outlives `LAB=off`. */
export async function startSimulator(pool: Pool): Promise<Simulator> {
  const ledger = await openLedger(pool);
  const outage = { error: { type: "api_error", message: "The simulator could not reach its ledger." } };
  const listening = await serveOnLoopback((request) =>
    createPaymentIntent(ledger, request).catch(() => Response.json(outage, { status: 500 })),
  );
  return { ...listening, ledger };
}
