/** What surrounds `runOnce`: nesting, the time limit, retries after a conflict, and `afterCommit`. */
import { setTimeout as sleep } from "node:timers/promises";
import { enclosing, enclosingWithin, failIfAsked, runIn } from "./context";
import { withinLimit } from "./deadline";
import { runInTurn } from "./duplicates";
import { isConflict } from "./errors";
import { runOnce, type Outcome, type Work } from "./run-once";
import type { Claim, Store } from "./store";
import { join, transact, type JoinableStore } from "./transact";
import type { Transaction } from "./transaction";

/** Each conflict has a winner, so a few tries clear a small crowd. Their pauses add up to 0.6 s at most. */
const CONFLICT_TRIES = 6;
const FIRST_PAUSE_MS = 20;

const SET_TIMEOUT = "SELECT set_config('statement_timeout', $1, true)";

export async function execute<Tx>(
  given: Store<Tx>,
  claim: Claim,
  keyed: boolean,
  work: Work<Tx>,
): Promise<Outcome & { cause?: unknown }> {
  const store = joinable(given);
  const caller = enclosing<Transaction>()?.transaction;
  /** The transaction of the latest try. There are two if a user's store wraps one of ours. */
  let opened: Transaction[] = [];

  const wholeWork: Work<Tx> = async (tx) => {
    const [mine] = (opened = enclosingWithin(caller));
    if (claim.isolationLevel && !opened.some(({ driver }) => "send" in driver)) {
      throw new Error(
        "isolationLevel needs one of the library's stores. Set the level in your own `transaction`.",
      );
    }
    // With a key, the claim has set this. It ends a statement that `withinLimit` would have to wait for.
    if (!keyed && !mine?.parent) await mine?.send(SET_TIMEOUT, [String(Math.ceil(claim.transactionMs))]);
    const result = await work(tx);
    if (result.rejected) return result;
    await mine?.drain();
    if (!mine?.parent) failIfAsked(claim.key);
    return result;
  };
  const limited: Work<Tx> = (tx) => withinLimit(claim.transactionMs, wholeWork(tx));

  // A nested call skips the queue, where it would wait for the attempt that called it.
  function nested(outer: Transaction): Promise<Outcome> {
    // A claim sets the database's timeouts for the whole transaction, so it must repeat the outer call's.
    const inner = { ...claim, transactionMs: outer.root.claim.transactionMs };
    return runOnce(keyed && !holds(outer, claim) ? store : withoutKey(store), inner, limited);
  }

  async function outermost(tries = 1): Promise<Outcome & { cause?: unknown }> {
    try {
      return await (keyed ? runInTurn(store, claim, limited) : runOnce(withoutKey(store), claim, limited));
    } catch (cause) {
      if (isConflict(cause) && tries < CONFLICT_TRIES) {
        await sleep(Math.random() * FIRST_PAUSE_MS * 2 ** (tries - 1));
        return outermost(tries + 1);
      }
      if (isConflict(cause) || store.isUnavailable(cause))
        return { kind: "refused", reason: "unavailable", cause };
      throw cause;
    }
  }

  const outcome = await join(store.transaction.database, nested, outermost);
  for (const transaction of opened.filter(({ committed }) => committed)) {
    for (const callback of transaction.callbacks) await runIn(transaction, callback);
  }
  return outcome;
}

function holds({ claim: held, parent }: Transaction, claim: Claim): boolean {
  return (held.scope === claim.scope && held.key === claim.key) || (parent ? holds(parent, claim) : false);
}

/** For work that needs the transaction alone: it has no key, or an outer call holds that key already. */
function withoutKey<Tx>(store: Store<Tx>): Store<Tx> {
  return { ...store, claim: () => Promise.resolve({ kind: "claimed" }), save: () => Promise.resolve() };
}

/** Gives a store that a user wrote what ours have built in, as far as its six methods allow. */
function joinable<Tx>(store: Store<Tx>): JoinableStore<Tx> {
  if ("database" in (store as JoinableStore<Tx>).transaction) return store as JoinableStore<Tx>;
  // One by one, since a spread would lose the methods of a class.
  return {
    transaction: transact<Tx, Tx>(
      { database: store, begin: store.transaction.bind(store) },
      ({ native }) => native,
    ),
    claim: (tx, claim) => store.claim(tx, claim),
    save: (tx, claim, answer) => store.save(tx, claim, answer),
    find: (claim) => store.find(claim),
    isUnavailable: (error) => store.isUnavailable(error),
    purge: () => store.purge(),
  };
}
