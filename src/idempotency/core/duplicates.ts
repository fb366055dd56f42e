/** Two optimisations for duplicates. `runOnce` alone gives the same answers, and so does another process. */
import { withDeadline } from "./deadline";
import { replay, runOnce, type Outcome, type Work } from "./run-once";
import type { Claim, Finished } from "./store";
import type { JoinableStore } from "./transact";

/** Retries come within seconds, and this is a minute of keys at 150 a second, in a few megabytes at most. */
export const RECENT_KEYS = 10_000;

interface Memory {
  /** The attempts that are at the database. Each settles with the row that it committed or read, if any. */
  running: Map<string, Promise<Finished | undefined>>;
  /** Keys that were lately seen finished. */
  recent: Set<string>;
}

const memories = new WeakMap<object, Memory>();

export function runInTurn<Tx>(store: JoinableStore<Tx>, claim: Claim, work: Work<Tx>): Promise<Outcome> {
  const { database, table } = store.transaction;
  const memory: Memory = memories.get(database) ?? { running: new Map(), recent: new Set() };
  memories.set(database, memory);
  const { running, recent } = memory;
  const id = JSON.stringify([table, claim.scope, claim.key]);

  /** A recent key is replayed with one read and no transaction. The answer still comes from the row. */
  async function readOrRun(waitMs: number): Promise<Outcome> {
    const row = recent.has(id) && (await store.find(claim));
    if (row) return replay(row, claim);

    const outcome = await runOnce(store, { ...claim, waitMs }, work);
    if (outcome.kind !== "refused") recent.add(id);
    // A Set keeps its order, so the first is the oldest.
    if (recent.size > RECENT_KEYS) recent.delete(recent.values().next().value ?? id);
    return outcome;
  }

  function takeTurn(waitMs: number): Promise<Outcome> {
    const attempt = readOrRun(waitMs).finally(() => running.delete(id));
    const rowOf = (outcome: Outcome): Finished | undefined =>
      "answer" in outcome ? { fingerprint: claim.fingerprint, answer: outcome.answer } : undefined;
    running.set(
      id,
      attempt.then(rowOf, () => undefined),
    );
    return attempt;
  }

  if (!running.has(id)) return takeTurn(claim.waitMs);

  // Duplicates wait here so that they do not each hold a connection, or one caller could take the whole pool.
  const giveUpAt = performance.now() + claim.waitMs;
  return withDeadline(claim.waitMs, async (deadline) => {
    // When a turn ends with no row, the first waiter to wake takes the next one and the rest wait again.
    for (let turn = running.get(id); turn; turn = running.get(id)) {
      const row = await Promise.race([turn, deadline]);
      if (row === "late") return { kind: "refused", reason: "in-progress" };
      if (row) return replay(row, claim);
    }
    return takeTurn(giveUpAt - performance.now());
  });
}
