import type { Queues, Services } from "../server/services";
import type { Admission } from "./run/admission";
import type { Simulator } from "./simulator/simulator";

/** What the lab adds to a running shop. With `LAB=off` there is none. */
export interface Lab {
  simulator: Simulator;
  /** False when the shop's own charges go to Stripe or another address, past the simulator's ledger. */
  shopUsesSimulator: boolean;
  /** For the orders of a run. Their workers know only the simulator and the inbox. */
  queues: Queues;
  /** The same, but the provider's first answer for each order is lost. */
  lossyQueues: Queues;
  admit: Admission;
}

/** One running app. */
export interface App {
  services: Services;
  lab: Lab | undefined;
}
