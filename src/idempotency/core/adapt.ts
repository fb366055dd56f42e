/** The edge between a `Store`, which a user may have written or wrapped, and the core, which deals in transactions. */
import { enclosing } from "./context";
import { transactionOn } from "./join";
import { savepoint } from "./savepoint";
import type { Claim, Store } from "./store";
import { Transaction } from "./transaction";

/** An open transaction, and the client that the work gets for it. */
export interface Opened<Tx> {
  transaction: Transaction;
  tx: Tx;
}

type Open<Tx> = <T>(claim: Claim, work: (opened: Opened<Tx>) => Promise<T>) => Promise<T>;

/** What the library's stores add to their `transaction` method, where a spread of the store keeps it. */
export interface LibraryTransaction<Tx> {
  open: Open<Tx>;
  /** Two stores with the same `database` and `table` share their memory of recent keys. */
  database: object;
  table?: string;
}

export function transactionsOf<Tx>(store: Store<Tx>): LibraryTransaction<Tx> {
  const { transaction } = store as { transaction: object };
  if ("open" in transaction) return transaction as LibraryTransaction<Tx>;
  return { open: (claim, work) => openInUserStore(store, claim, work), database: store };
}

/** Opens a transaction through a `transaction` method that a user wrote. That method may call one of ours. */
async function openInUserStore<Tx, T>(
  store: Store<Tx>,
  claim: Claim,
  work: (opened: Opened<Tx>) => Promise<T>,
): Promise<T> {
  const driver = { database: store };
  const inside = (transaction: Transaction<Tx>): Promise<T> => work({ transaction, tx: transaction.native });
  const outer = transactionOn<Tx>(driver);
  if (outer) return outer.enter((open) => savepoint(open, { claim }, inside));

  const caller = enclosing()?.transaction;
  let own: Transaction<Tx> | undefined;
  try {
    const result = await store.transaction(claim, (tx) => {
      const ours = enclosing<Transaction>()?.transaction;
      if (ours && ours !== caller) return work({ transaction: ours, tx });
      if (!claim.isolationLevel) return (own = new Transaction(driver, tx, claim)).run(inside);
      throw new Error("isolationLevel needs one of the library's stores. Set it in your own `transaction`.");
    });
    own?.end("kept");
    return result;
  } catch (error) {
    own?.end("undone");
    throw error;
  }
}
