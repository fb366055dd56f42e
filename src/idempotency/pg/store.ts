import type { Pool, PoolClient, QueryResult } from "pg";
import { transactionOn } from "../core/context";
import { join } from "../core/transact";
import type { Driver, Row, Transaction } from "../core/transaction";
import { overlay } from "../sql/overlay";
import { poolDriver, senderOf, type Result } from "../sql/pool";
import type { Sender } from "../sql/statements";
import { CONNECT_MS, sqlStore, type SqlStore, type StoreOptions } from "../sql/store";

type Callback = (error: unknown, ...results: unknown[]) => void;
type Query = (...args: unknown[]) => Promise<unknown>;

/** Keeps keys in a table, through a node-postgres `Pool`. The work gets the client that holds the transaction. */
export function pgStore(pool: Pool, options: StoreOptions = {}): SqlStore<PoolClient> {
  const sqlOn = (tx?: PoolClient): Sender => senderOf((sql, values) => send(tx ?? pool, sql, values));
  return sqlStore({ driver: pgDriver(pool, options), clientFor: (open) => clientFor(open), sqlOn }, options);
}

export function pgDriver(pool: Pool, { connectMs = CONNECT_MS }: StoreOptions): Driver<PoolClient> {
  if (!("totalCount" in (pool as object))) {
    throw new Error(
      "Order Once needs a PostgreSQL `Pool`: on one `Client`, all attempts would share a transaction.",
    );
  }
  // A connection that breaks between statements emits "error", which ends the process unless it is heard.
  const ignore = (): void => {};
  return poolDriver<PoolClient>(
    {
      pool,
      size: pool.options.max,
      connect: async () => (await pool.connect()).on("error", ignore),
      release: (client, broken) => client.off("error", ignore).release(broken),
      send,
    },
    connectMs,
  );
}

export async function send(client: Pool | PoolClient, sql: string, values?: unknown[]): Promise<Result> {
  const { rows, rowCount, command }: QueryResult<Row> = await client.query(sql, values);
  return { rows, count: rowCount ?? 0, command };
}

function clientFor(transaction: Transaction<PoolClient>, run = statement): PoolClient {
  const query = orCallback((...args) => transaction.enterByClient((open) => run(open, args)));
  return overlay(transaction.native, { query, release() {} });
}

const sqlOf = ([first]: unknown[]): string =>
  typeof first === "string" ? first : ((first as { text?: string }).text ?? "");

/** Sends the arguments of `client.query`. */
export function statement(open: Transaction<PoolClient>, args: unknown[]): Promise<unknown> {
  const client = open.native as unknown as { query: Query };
  return open.statement(async () => client.query(...args), sqlOf(args));
}

const SESSION_LOCK = /\bpg_(try_)?advisory_lock(_shared)?\s*\(/i;

/**
 * Code that calls `pool.connect` expects a session of its own. In the transaction, its unlock would come before
 * its writes commit, and after a failed statement not at all, which leaves the lock on a pooled connection.
 */
async function unlessSessionLock(open: Transaction<PoolClient>, args: unknown[]): Promise<unknown> {
  if (!SESSION_LOCK.test(sqlOf(args))) return statement(open, args);
  throw new Error(
    "In keyed work `pool.connect` joins the transaction, so it cannot hold a session lock. Use `pg_advisory_xact_lock`.",
  );
}

/** node-postgres takes a callback in place of returning a promise. */
function orCallback(method: Query): (...args: unknown[]) => unknown {
  return (...args) => {
    if (typeof (args[0] as { submit?: unknown } | undefined)?.submit === "function") {
      throw new Error("A cursor or a stream cannot run in keyed work, since nothing would wait for its end.");
    }
    if (typeof args.at(-1) !== "function") return method(...args);
    const callback = args.pop() as Callback;
    method(...args).then((result) => callback(null, result, () => {}), callback);
  };
}

/**
 * Makes `pool.query` and `pool.connect` join the keyed work that they are called in, and returns the same pool.
 * Anywhere else they are unchanged.
 */
export function ambient<P extends Pool>(pool: P): P {
  const joins = {
    query: statement,
    connect: (open: Transaction<PoolClient>) => Promise.resolve(clientFor(open, unlessSessionLock)),
  };
  for (const name of ["query", "connect"] as const) {
    const plain = (pool[name] as Query).bind(pool);
    const joined = orCallback(async (...args) =>
      join<PoolClient, unknown>(
        pool,
        (open) => joins[name](open, args),
        () => plain(...args),
      ),
    );
    Object.assign(pool, { [name]: (...args: unknown[]) => (transactionOn(pool) ? joined : plain)(...args) });
  }
  return pool;
}
