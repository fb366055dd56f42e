import type { RefusalReason } from "../protocol";
import type { Claim, Finished, Store } from "./store";

export type Outcome =
  { kind: "executed" | "replayed"; answer: string } | { kind: "refused"; reason: RefusalReason };

/** The job to do once. A rejection is an answer too, but the writes that led to it must be undone. */
export type Work<Tx> = (tx: Tx) => Promise<{ answer: string; rejected: boolean }>;

/**
 * The one idea: the key row, the work and the answer commit in one transaction.
 * A crash leaves all three or none, so a key is never stuck and the work is never done twice.
 */
export async function runOnce<Tx>(store: Store<Tx>, claim: Claim, work: Work<Tx>): Promise<Outcome> {
  try {
    return await store.transaction(claim, async (tx): Promise<Outcome> => {
      // Insert before looking: two attempts that both look first both find nothing.
      // A duplicate waits here, on the unique index, until the holder commits or rolls back.
      const row = await store.claim(tx, claim);
      if (row.kind === "held") throw new RollBack();
      if (row.kind === "finished") return replay(row, claim);

      const { answer, rejected } = await work(tx);
      if (rejected) throw new RollBack(answer);
      await store.save(tx, claim, answer);
      return { kind: "executed", answer };
    });
  } catch (error) {
    if (!(error instanceof RollBack)) throw error;
    const { rejection } = error;
    if (rejection === undefined) return { kind: "refused", reason: "in-progress" };
    // The rollback undid the work and freed the key, so claim it again to store the "no" alone.
    // If a duplicate gets there first, its answer is replayed instead: one key still has one answer.
    return runOnce(store, claim, () => Promise.resolve({ answer: rejection, rejected: false }));
  }
}

/** A stored answer goes only to an attempt that asked for the same thing. */
export function replay(stored: Finished, claim: Claim): Outcome {
  if (stored.fingerprint !== claim.fingerprint) return { kind: "refused", reason: "key-reused" };
  return { kind: "replayed", answer: stored.answer };
}

class RollBack extends Error {
  constructor(readonly rejection?: string) {
    super("Rolling back an attempt that was rejected, or that waited too long for its key");
  }
}
