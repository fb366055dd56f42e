import { is } from "drizzle-orm";
import { PgDatabase, PgTransaction, type PgTransactionConfig } from "drizzle-orm/pg-core";
import type { Pool } from "pg";
import { ambientTransaction } from "../core/join";
import { savepoint } from "../core/savepoint";
import type { Claim } from "../core/store";
import type { Transaction } from "../core/transaction";
import { joinPool } from "../pg/ambient";
import { pgDriver } from "../pg/store";
import { CALLERS_TRANSACTION, requireSameAddress } from "../sql/caller";
import { sqlStore, type SqlDriver, type SqlStore, type StoreOptions } from "../sql/store";
import { postgresJsDriver, routed, type PostgresJs } from "./postgres-js";

/** What `drizzle()` returns, for node-postgres or postgres.js, or what `withReplicas` makes of that. */
interface Database<Tx> {
  transaction<T>(work: (tx: Tx) => Promise<T>): Promise<T>;
}

type Nest = (work: (tx: unknown) => Promise<unknown>, config?: PgTransactionConfig) => Promise<unknown>;

/** Fields of a database that Drizzle has and does not declare. Every query goes through `session.client`. */
interface Internals {
  $client: Pool | PostgresJs;
  dialect: unknown;
  session: { client: object; schema: unknown; transaction: Nest };
}

/** Marks a transaction that this file has made, in any copy of the library. */
const KEYED = Symbol.for("order-once.drizzle.transaction");

/** Keeps keys in a table, through Drizzle on node-postgres or postgres.js. The work gets a Drizzle transaction. */
export function drizzleStore<Tx>(db: Database<Tx>, options: StoreOptions = {}): SqlStore<Tx> {
  const ours = primaryOf(db);
  const driver: SqlDriver<object, Tx> = {
    ...driverOf(ours, options),
    clientFor: (transaction, claim) => clientFor(databaseForAttempt(ours, claim), transaction) as Tx,
    nativeOf: (tx) => (tx as Internals).session.client,
  };
  return sqlStore(driver, options);
}

/**
 * Makes every query of a Drizzle database join the keyed work that it is called in, and returns the same database.
 * Anywhere else it is unchanged.
 */
export function ambient<Db extends object>(db: Db): Db {
  const primary = primaryOf(db);
  driverOf(primary, {});
  join(primary, primary);
  return db;
}

/** A replica cannot see the work's own writes, so in keyed work its reads go to the transaction. */
function primaryOf(db: object): Internals {
  const { $primary = db, $replicas = [] } = db as { $primary?: object; $replicas?: object[] };
  const primary = internalsOf($primary);
  for (const replica of $replicas) join(internalsOf(replica), primary);
  return primary;
}

function internalsOf(db: unknown): Internals {
  if (!is(db, PgDatabase))
    throw new Error("Order Once needs PostgreSQL, and this is not a Drizzle database on it.");
  const { $client, dialect, session } = db as unknown as Partial<Internals>;
  if ($client && dialect && session?.client && "schema" in session) return db as unknown as Internals;
  throw new Error(
    "Order Once needs a database from `drizzle()` of node-postgres or postgres.js, in drizzle-orm 0.45.",
  );
}

const driverOf = ({ $client: pool }: Internals, options: StoreOptions): SqlDriver<object, object> =>
  "unsafe" in pool ? postgresJsDriver(pool, options) : pgDriver(pool, options);

/** The caller's own database if it is on the store's pool, so that the work keeps its schema, casing and logger. */
function databaseForAttempt(ours: Internals, claim: Claim): Internals {
  const { $primary: client = claim.client } = Object(claim.client) as { $primary?: unknown };
  if (!is(client, PgDatabase) || KEYED in client) return ours;
  if (is(client, PgTransaction)) throw new Error(CALLERS_TRANSACTION);
  const theirs = internalsOf(client);
  if (theirs.$client === ours.$client) return theirs;
  requireSameAddress(claim, theirs.$client.options, ours.$client.options);
  return ours;
}

function clientFor(db: Internals, transaction: Transaction<object>): unknown {
  const client = driverOf(db, {}).clientFor(transaction, {} as Claim);
  const session: unknown = Object.create(db.session, { client: { value: client } });
  const tx: unknown = Reflect.construct(PgTransaction, [db.dialect, session, db.session.schema]);
  const nest: Nest = (...call) => transaction.enterByClient((open) => nestIn(db, open, ...call));
  return Object.assign(tx as object, { transaction: nest, [KEYED]: true });
}

async function nestIn(db: Internals, open: Transaction<object>, ...[work, config]: Parameters<Nest>) {
  if (config?.deferrable) throw new Error("A transaction inside keyed work cannot be deferrable.");
  const modes = { isolationLevel: config?.isolationLevel, readOnly: config?.accessMode === "read only" };
  return savepoint(open, modes, async (inner) => work(clientFor(db, inner)));
}

/** Routes the queries and transactions of `db` into the keyed work on `primary`. */
function join(db: Internals, { $client: database }: Internals): void {
  const { $client: pool, session } = db;
  const target = { database, pool: database };
  if ("unsafe" in pool) {
    session.client = routed(
      (inside, plain) =>
        ambientTransaction<PostgresJs>(target)?.enter(inside, () => plain(pool)) ?? plain(pool),
    );
  } else joinPool(pool, database as Pool);

  // Left to the pool, `db.transaction` would borrow the connection, and a helper that imports `db` would wait for it.
  const { transaction } = Object.getPrototypeOf(session) as typeof session;
  const plainSession = Object.create(session, { client: { value: pool } }) as typeof session;
  session.transaction = async (...call) => {
    const plain = (): Promise<unknown> => transaction.apply(plainSession, call);
    return ambientTransaction<object>(target)?.enter((open) => nestIn(db, open, ...call), plain) ?? plain();
  };
}
