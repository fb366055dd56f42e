import { setTimeout as sleep } from "node:timers/promises";
import { withinConnectMs } from "../core/deadline";
import { blameDatabase, isUnavailable } from "../core/errors";
import type { Claim, Store } from "../core/store";
import { transact } from "../core/transact";
import type { Driver, Transaction } from "../core/transaction";
import {
  claimKey,
  findKey,
  lookUpKey,
  purgeBatch,
  saveAnswer,
  type KeyRecord,
  type Sender,
  type Sql,
} from "./statements";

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
}

/** What differs from one database client to the next. */
interface Client<Native, Tx> {
  driver: Driver<Native>;
  /** Makes the client that the work gets. */
  clientFor: (transaction: Transaction<Native>, claim: Claim) => Tx;
  /** Sends SQL through that client, or with none, through the pool. */
  sqlOn: (tx?: Tx) => Sender;
}

/** Small enough that an attempt which reuses an expired key never waits long for the purge. */
const PURGE_BATCH = 1000;
/** Leaves the database to the orders between batches, and still clears thousands of keys a second. */
const PURGE_PAUSE_MS = 100;

const quote = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export function sqlStore<Native, Tx>(
  { driver, clientFor, sqlOn }: Client<Native, Tx>,
  { connectMs = CONNECT_MS, schema, table: name = "IdempotencyKey" }: StoreOptions,
): SqlStore<Tx> {
  const table = schema ? `${quote(schema)}.${quote(name)}` : quote(name);
  const on = (tx?: Tx): Sql => ({ table, ...sqlOn(tx) });
  return {
    transaction: transact(driver, clientFor, table),
    claim: (tx, claim) => claimKey(on(tx), claim),
    save: (tx, claim, answer) => saveAnswer(on(tx), claim, answer),
    find: (claim) => withinConnectMs(connectMs, findKey(on(), claim).catch(blameDatabase)),
    lookUp: ({ key, scope }) => lookUpKey(on(), key, scope),
    isUnavailable,
    async purge() {
      for (let total = 0; ; await sleep(PURGE_PAUSE_MS)) {
        const deleted = await purgeBatch(on(), PURGE_BATCH);
        total += deleted;
        if (deleted < PURGE_BATCH) return total;
      }
    },
  };
}
