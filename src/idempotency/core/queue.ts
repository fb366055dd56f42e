import { withDeadline } from "./deadline";
import { idOf, readOrRun } from "./recent";
import { replay, type Outcome, type Work } from "./run-once";
import type { Claim, Finished, Store } from "./store";

/** An attempt that is at the database now. It settles with the row that it committed or read, if any. */
type Turn = Promise<Finished | undefined>;

const turnsByStore = new WeakMap<object, Map<string, Turn>>();

/**
 * Lets one attempt for a key at a time reach the database; its duplicates wait in memory and share its row.
 *
 * This is only a courtesy. Without it the unique index gives the same answers, but each waiting
 * duplicate holds a connection, and one impatient caller could take the whole pool.
 */
export async function runInTurn<Tx>(store: Store<Tx>, claim: Claim, work: Work<Tx>): Promise<Outcome> {
  const turns = turnsByStore.get(store) ?? new Map<string, Turn>();
  turnsByStore.set(store, turns);
  const id = idOf(claim);

  const takeTurn = (waitMs: number): Promise<Outcome> => {
    const running = readOrRun(store, { ...claim, waitMs }, work).finally(() => turns.delete(id));
    const row = running.then(
      (outcome) =>
        "answer" in outcome ? { fingerprint: claim.fingerprint, answer: outcome.answer } : undefined,
      () => undefined,
    );
    turns.set(id, row);
    return running;
  };
  if (!turns.has(id)) return takeTurn(claim.waitMs);

  const giveUpAt = performance.now() + claim.waitMs;
  return withDeadline(claim.waitMs, async (deadline) => {
    // When a turn ends with no row, the first waiter to wake takes the next one and the rest wait again.
    for (let turn = turns.get(id); turn; turn = turns.get(id)) {
      const row = await Promise.race([turn, deadline]);
      if (row === "late") return { kind: "refused", reason: "in-progress" };
      if (row) return replay(row, claim);
    }
    return takeTurn(giveUpAt - performance.now());
  });
}
