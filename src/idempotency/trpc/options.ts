import type { Store } from "../core/store";
import type { RefusalReason, Transformer } from "../protocol";

/** Options of `idempotent`. */
export interface IdempotentOptions<Ctx, Tx> {
  /** Where keys are kept, or how to find that in the context. */
  store: Store<Tx> | ((ctx: Ctx) => Store<Tx>);
  /** Who is calling, as a stable id. Keys are private to it, so no caller is ever sent another's answer. */
  scope: (ctx: Ctx) => string;
  /** How long a duplicate waits for the first attempt before 409. Default 5 s: within a gateway's patience. */
  waitMs?: number;
  /** How long an attempt may hold its key. Default 15 s: ample for database work, short for a frozen holder. */
  transactionMs?: number;
  /** How long an answer is kept. Default 24 h. It must outlast the latest retry that any client may send. */
  retentionMs?: number;
  /** How answers are turned into text. Default superjson. Pass your router's if it knows more types. */
  transformer?: Transformer;
  /** Called once for each attempt, after its transaction has ended. What it throws is ignored. */
  onOutcome?: (event: OutcomeEvent, ctx: Ctx) => void;
}

/** What became of one attempt. */
export type OutcomeEvent = { path: string; durationMs: number } & (
  | { outcome: "executed" | "replayed"; rejected: boolean }
  | { outcome: "refused"; reason: RefusalReason }
  /** Invalid input or an unexpected error. Nothing was stored. */
  | { outcome: "failed"; error: unknown }
);
