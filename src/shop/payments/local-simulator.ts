import { randomBytes } from "node:crypto";
import { pool } from "../../server/db";
import { env } from "../../server/env";
import { startOnce } from "../../server/shared";
import { onStop } from "../../server/stop";
import { startSimulator, type Simulator } from "./simulator/simulator";
import { receiveWebhook } from "./webhook";

/** False when the shop's charges go to Stripe, or to another address. */
export const shopUsesSimulator = (): boolean => !env.STRIPE_SECRET_KEY && !env.STRIPE_API_URL;

/** This process's simulator, started at its first use. */
export function localSimulator(): Promise<Simulator> {
  return startOnce("simulator", async () => {
    // Its events go straight to the route's handler, so it needs neither the shop's address nor a shared secret.
    const secret = `whsec_${randomBytes(24).toString("hex")}`;
    const endpoint = { secret, deliver: (request: Request) => receiveWebhook(request, secret) };
    const simulator = await startSimulator(pool, shopUsesSimulator() ? endpoint : undefined);
    onStop(simulator.stop);
    return simulator;
  });
}
