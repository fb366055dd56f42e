import { is } from "drizzle-orm";
import { PgDatabase, PgTransaction, type PgTransactionConfig } from "drizzle-orm/pg-core";
import type { Pool } from "pg";
import { join, savepoint } from "../core/transact";
import type { Transaction } from "../core/transaction";
import { ambient as ambientPool } from "../pg/store";
import { senderOf } from "../sql/pool";
import type { Sender } from "../sql/statements";
import { sqlStore, type SqlStore, type StoreOptions } from "../sql/store";
import { driverOf } from "./drivers";

/** What `drizzle()` returns, for node-postgres or postgres.js. */
interface Database<Tx> {
  transaction<T>(work: (tx: Tx) => Promise<T>): Promise<T>;
}

type Nest = (work: (tx: unknown) => Promise<unknown>, config?: PgTransactionConfig) => Promise<unknown>;

/** Fields of a database that Drizzle has and does not declare. */
interface Internals {
  $client: object;
  dialect: unknown;
  session: { client: object; schema: unknown; transaction: Nest };
}

function internalsOf(db: unknown): Internals {
  if (!is(db, PgDatabase))
    throw new Error("Order Once needs PostgreSQL, and this is not a Drizzle database on it.");
  const found = db as unknown as Partial<Internals>;
  if (found.$client && found.dialect && found.session?.client) return found as Internals;
  throw new Error(
    "Order Once needs a database from `drizzle()` of node-postgres or postgres.js, in drizzle-orm 0.45.",
  );
}

/** Keeps keys in a table, through Drizzle on node-postgres or postgres.js. The work gets a Drizzle transaction. */
export function drizzleStore<Tx>(db: Database<Tx>, options: StoreOptions = {}): SqlStore<Tx> {
  const internals = internalsOf(db);
  const { driver, send } = driverOf(internals.$client, options);
  const sqlOn = (tx?: Tx): Sender =>
    senderOf((sql, values) =>
      send((tx as Internals | undefined)?.session.client ?? internals.$client, sql, values),
    );
  return sqlStore({ driver, clientFor: (open) => clientFor(internals, open) as Tx, sqlOn }, options);
}

function clientFor(db: Internals, transaction: Transaction): unknown {
  const client = driverOf(db.$client, {}).routed((inside) => transaction.enterByClient(inside));
  const session: unknown = Object.create(db.session, { client: { value: client } });
  const tx: unknown = Reflect.construct(PgTransaction, [db.dialect, session, db.session.schema]);
  const nest: Nest = (...call) => transaction.enterByClient((open) => nestIn(db, open, ...call));
  return Object.assign(tx as object, { transaction: nest });
}

function nestIn(db: Internals, open: Transaction, ...[work, config]: Parameters<Nest>): Promise<unknown> {
  return savepoint(open, config?.isolationLevel, async (inner) => work(clientFor(db, inner)));
}

/**
 * Makes every query of a Drizzle database join the keyed work that it is called in, and returns the same database.
 * Anywhere else it is unchanged.
 */
export function ambient<Db extends object>(db: Db): Db {
  const internals = internalsOf(db);
  const { $client: pool, session } = internals;
  const plain = Object.create(session, { client: { value: pool } }) as typeof session;
  const { transaction } = Object.getPrototypeOf(session) as typeof session;

  if ("query" in pool) ambientPool(pool as Pool);
  session.client = driverOf(pool, {}).routed((inside, otherwise) => join(pool, inside, otherwise));
  session.transaction = async (...call) =>
    join(
      pool,
      (open) => nestIn(internals, open, ...call),
      () => transaction.apply(plain, call),
    );
  return db;
}
