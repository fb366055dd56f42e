// What a run leaves behind. The server, the page and the terminal all speak these types.
import type { ScenarioId } from "../scenarios";
import type { VariantId } from "../variants/names";

/** One cell of the matrix. */
export interface Cell {
  scenario: ScenarioId;
  variant: VariantId;
}

export type StepKind =
  | "sent"
  /** At the database, behind the attempt that holds the key. */
  | "waiting"
  /** Past every check, and placing the order. */
  | "working"
  /** The order has committed. */
  | "executed"
  | "crashed"
  /** The rest are what the client heard. */
  | "answered"
  | "replayed"
  | "empty"
  | "refused"
  | "failed"
  | "lost";

/** One request, from the shopper to the shop or from the shop to the payment provider. */
export interface Lane {
  label: string;
  /** `at` is in milliseconds since 1970. */
  steps: { kind: StepKind; at: number }[];
  /** As HTTP text. A lost answer is null. */
  request: string;
  answer: string | null;
}

export interface KeyRow {
  key: string;
  scope?: string;
  fingerprint?: string;
  expiresAt?: string;
  answer: string | null;
}

export interface Counts {
  orders: number;
  charges: number;
  receipts: number;
}

export interface Judgement {
  verdict: "correct" | "wrong";
  /** In plain words, such as "2 orders" or "stuck". */
  outcome: string;
}

export interface Run extends Cell, Counts, Judgement {
  expectedOrders: number;
  lanes: Lane[];
  keyRows: KeyRow[];
  /** For looking its rows up in the database. */
  guestIds: string[];
}

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

/** How many of a variant's runs were correct, as in "4 of 12". */
export function score(runs: Run[], variant: VariantId): string {
  const own = runs.filter((run) => run.variant === variant);
  return `${own.filter(({ verdict }) => verdict === "correct").length} of ${own.length}`;
}
