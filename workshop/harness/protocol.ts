/** What passes between the process that runs a learner's file and the command or page that asked it to. */
import type { ScenarioId } from "./scenario-list";

/** A file, by its path from the project's root. If its text is given too, that stands in for the disk's. */
export interface Source {
  file: string;
  text?: string;
}

export type Job = Source & { step: string } & ({ kind: "check" } | { kind: "play"; play: Play });

export interface Play {
  scenario: ScenarioId;
  mugs: number;
}

export type Message =
  /** The report up to the check that is starting, in case the process does not survive that check. */
  | { kind: "progress"; text: string }
  | { kind: "fatal"; text: string }
  /** With `unfit`, the next job needs a new process. */
  | { kind: "done"; result: Report | Outcome; unfit: boolean };

export interface Report {
  passed: boolean;
  text: string;
}

/** What one press of a button on the live checkout led to. */
export interface Outcome {
  scenario: ScenarioId;
  /** Absent if the scenario has no one right result. */
  asItShould?: boolean;
  /** An error in the file, with its line. */
  problem?: string;
  events: { title: string; statements?: string; result?: string; thrown?: string }[];
  rows?: Rows;
}

export interface Rows {
  orders: { number: number; guestId: string; totalCents: number }[];
  keys: { scope: string; key: string; answered: boolean; expiresInHours: number }[];
  /** From the provider's books, in step 7 alone. */
  charges?: { key: string | undefined; amountCents: number }[];
}
