/** Drizzle's other driver. postgres.js has no pool to join, so Drizzle's session is given a stand-in for its client. */
import { rawStatement } from "../core/raw-sql";
import type { Row } from "../core/store";
import type { Transaction } from "../core/transaction";
import { transactOn } from "../sql/pool";
import { CONNECT_MS, type SqlDriver, type StoreOptions } from "../sql/store";

/** The part of a postgres.js client that Drizzle and this file use. */
export interface PostgresJs {
  unsafe(sql: string, ...rest: unknown[]): Pending;
  reserve(): Promise<PostgresJs>;
  release(): void;
  options: { max?: number };
}
type Pending = PromiseLike<Row[] & { command: string }> & { values(): PromiseLike<unknown> };
type Open = Transaction<PostgresJs>;

/** Decides where a query goes: `inside` a transaction, or to a `plain` client. */
type Route = (
  inside: (open: Open) => Promise<unknown>,
  plain: (client: PostgresJs) => Promise<unknown>,
) => Promise<unknown>;

export function postgresJsDriver(
  pool: PostgresJs,
  { connectMs = CONNECT_MS }: StoreOptions,
): SqlDriver<PostgresJs, PostgresJs> {
  // Version 3 has no `batch`. There a reserved connection that breaks reconnects by itself, outside the transaction.
  if (!("batch" in pool)) {
    throw new Error(
      "Order Once needs postgres.js 4.3 or later, since version 3 can commit half of a transaction " +
        "(porsager/postgres#1199). Upgrade it with `npm install postgres@4`.",
    );
  }
  return {
    database: pool,
    connections: pool.options.max,
    // A reserved connection, because `sql.begin` fails after any error, even one that a savepoint has undone.
    begin: transactOn<PostgresJs>(
      {
        connect: async () => pool.reserve(),
        release: (connection) => connection.release(),
        command: (connection, sql) => connection.unsafe(sql),
      },
      connectMs,
    ),
    send: async (client, sql, values = []) => (client ?? pool).unsafe(sql, values),
    clientFor: (transaction) => routed((inside) => transaction.enterByClient(inside)),
    nativeOf: (client) => client,
  };
}

/** A client for a Drizzle session, whose queries take `route`. */
export function routed(route: Route): PostgresJs {
  // A query of postgres.js is lazy: Drizzle either awaits it, or calls `values` for rows as arrays.
  function unsafe(sql: string, ...rest: unknown[]): object {
    async function run(read: (query: Pending) => PromiseLike<unknown>): Promise<unknown> {
      const on = async (client: PostgresJs): Promise<unknown> => read(client.unsafe(sql, ...rest));
      return route((open) => rawStatement(open, sql, rest[0] as unknown[], () => on(open.native)), on);
    }
    return {
      then: (...handlers: Parameters<Promise<unknown>["then"]>) => run((query) => query).then(...handlers),
      values: () => run((query) => query.values()),
    };
  }
  return { unsafe } as PostgresJs;
}
