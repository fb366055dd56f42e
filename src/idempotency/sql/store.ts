import { setTimeout as sleep } from "node:timers/promises";
import type { LibraryTransaction } from "../core/adapt";
import { withinConnectMs } from "../core/deadline";
import { markAsDatabaseError, isUnavailable } from "../core/errors";
import { transactionOn } from "../core/join";
import { savepoint } from "../core/savepoint";
import type { Claim, Row, Store } from "../core/store";
import { Transaction, type Driver } from "../core/transaction";
import { claimKey, eraseScope, findKey, lookUpKey, purgeBatch, saveAnswer } from "./statements";
import type { KeyRecord, Sql } from "./statements";

/** Options of `prismaStore`, `pgStore` and `drizzleStore`. */
export interface StoreOptions {
  /** How long to wait for a free connection before answering 503. Default 5 s: a burst passes, an outage shows. */
  connectMs?: number;
  /** The schema of the key table. Default: wherever the connection's `search_path` finds it. */
  schema?: string;
  /** The name of the key table in the database. Default `IdempotencyKey`. */
  table?: string;
}

export const CONNECT_MS = 5000;

/** A store on the key table. A key that is stored through one replays through any other. */
export interface SqlStore<Tx> extends Store<Tx> {
  /** The rows of one key, expired or not. Without `scope` it reads the whole table. */
  lookUp(which: { key: string; scope?: string }): Promise<KeyRecord[]>;
  /**
   * Erases a caller's stored answers and step results, and returns how many.
   * The keys stay until they expire, so a late retry is refused and does not bring the data back.
   */
  forget(scope: string): Promise<number>;
}

/** A driver, with what it takes to open a transaction and to make the client that the work gets. */
export interface SqlDriver<Native, Tx> extends Driver<Native> {
  send(this: void, native: Native | undefined, sql: string, values?: unknown[]): Promise<Row[]>;
  /** Commits if `body` returns, and rolls back if it throws. */
  begin<T>(claim: Claim, body: (native: Native) => Promise<T>): Promise<T>;
  /** Throws if the work's client cannot stand in for the caller's own, which is `claim.client`. */
  clientFor(transaction: Transaction<Native>, claim: Claim): Tx;
  /** The handle by which `send` goes through that client. */
  nativeOf(tx: Tx): Native;
}

/** Small enough that an attempt which reuses an expired key never waits long for the purge. */
const PURGE_BATCH = 1000;
/** Leaves the database to the orders between batches, and still clears thousands of keys a second. */
const PURGE_PAUSE_MS = 100;

const quote = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export function sqlStore<Native, Tx>(
  client: SqlDriver<Native, Tx>,
  { connectMs = CONNECT_MS, schema, table: name = "IdempotencyKey" }: StoreOptions,
): SqlStore<Tx> {
  if (!(connectMs > 0 && connectMs < 2 ** 31)) throw new Error("connectMs must be a positive number of ms.");
  const table = schema ? `${quote(schema)}.${quote(name)}` : quote(name);
  const blame = (error: unknown): Promise<never> => Promise.reject(markAsDatabaseError(error as Error));
  /** On the pool, an attempt waits for `connectMs` at most. */
  const send: SqlDriver<Native, Tx>["send"] = (native, sql, values) =>
    native
      ? client.send(native, sql, values)
      : withinConnectMs(connectMs, client.send(native, sql, values)).catch(blame);
  const driver = { ...client, table, send };
  const through = (native?: Native): Sql => ({
    table,
    send: (sql, values) => client.send(native, sql, values),
  });

  const open: LibraryTransaction<Tx>["open"] = (claim, work) => {
    const body = (transaction: Transaction<Native>) =>
      work({ transaction, tx: client.clientFor(transaction, claim) });
    const nest = (outer: Transaction<Native>) =>
      savepoint(outer, { claim, driver, isolationLevel: claim.isolationLevel }, body);
    const root = () => begin(driver, claim, body);
    return transactionOn<Native>(driver)?.enter(nest, root) ?? root();
  };
  const transaction: Store<Tx>["transaction"] = async (claim, work) => open(claim, ({ tx }) => work(tx));

  return {
    transaction: Object.assign(transaction, { open, database: client.database, table }),
    claim: (tx, claim) => claimKey(through(client.nativeOf(tx)), claim),
    save: (tx, claim, answer) => saveAnswer(through(client.nativeOf(tx)), claim, answer),
    find: (claim) => findKey({ table, send: (sql, values) => send(undefined, sql, values) }, claim),
    lookUp: ({ key, scope }) => lookUpKey(through(), key, scope),
    isUnavailable,
    async forget(scope) {
      if (typeof scope !== "string" || !scope)
        throw new Error("`forget` needs the caller's scope, as a string.");
      const erase = (native?: Native): Promise<number> => eraseScope(through(native), scope);
      const joined = (open: Transaction<Native>): Promise<number> => open.statement(() => erase(open.native));
      return transactionOn<Native>(driver)?.enter(joined, erase) ?? erase();
    },
    async purge() {
      for (let total = 0; ; await sleep(PURGE_PAUSE_MS)) {
        const deleted = await purgeBatch(through(), PURGE_BATCH);
        total += deleted;
        if (deleted < PURGE_BATCH) return total;
      }
    },
  };
}

async function begin<Native, T>(
  driver: SqlDriver<Native, unknown>,
  claim: Claim,
  body: (transaction: Transaction<Native>) => Promise<T>,
): Promise<T> {
  let transaction: Transaction<Native> | undefined;
  try {
    const result = await driver.begin(claim, (native) =>
      (transaction = new Transaction(driver, native, claim)).run(body),
    );
    if (!transaction || transaction.undone) throw new Error("The client's transaction hid the work's error.");
    transaction.end("kept");
    return result;
  } catch (error) {
    // An error of the work has marked the transaction undone, so any other is from the BEGIN or the COMMIT.
    if (!transaction?.undone) markAsDatabaseError(error);
    transaction?.end("undone");
    throw error;
  }
}
