import type { Services } from "../server/services";
import type { Simulator } from "./simulator/simulator";

/** What the lab adds to a running shop. With `LAB=off` there is none. */
export interface Lab {
  simulator: Simulator;
  /** False when the shop's own charges go to Stripe or another address, past the simulator's ledger. */
  shopUsesSimulator: boolean;
}

/** One running app. */
export interface App {
  services: Services;
  lab: Lab | undefined;
}
