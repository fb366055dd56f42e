import { pool } from "../../server/db";
import { env } from "../../server/env";
import { startOnce } from "../../server/shared";
import { onStop } from "../../server/stop";
import { startSimulator, type Simulator } from "./simulator/simulator";

/** False when the shop's charges go to Stripe, or to another address. */
export const shopUsesSimulator = (): boolean => !env.STRIPE_SECRET_KEY && !env.STRIPE_API_URL;

/** This process's simulator, started at its first use. */
export function localSimulator(): Promise<Simulator> {
  return startOnce("simulator", async () => {
    const simulator = await startSimulator(pool);
    onStop(simulator.stop);
    return simulator;
  });
}
