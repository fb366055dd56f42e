import type { Simulator } from "../shop/payments/simulator/simulator";
import type { Queues } from "../shop/queues";
import type { Admission } from "./run/admission";

/** What the lab adds to a running shop. */
export interface Lab {
  simulator: Simulator;
  /** For the orders of a run. Their workers know only the simulator and the inbox. */
  queues: Queues;
  /** The same, but the provider's first answer for each order is lost. */
  lossyQueues: Queues;
  admit: Admission;
}
