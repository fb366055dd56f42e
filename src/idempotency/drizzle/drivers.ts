/** Drizzle sends every query through its session's `client`. These stand in for that client, one for each driver. */
import type { Pool, PoolClient } from "pg";
import type { Driver, Row, Transaction } from "../core/transaction";
import { pgDriver, send, statement } from "../pg/store";
import { poolDriver, type Result } from "../sql/pool";
import { CONNECT_MS, type StoreOptions } from "../sql/store";

/** Decides where a query goes: `inside` a transaction, or to the `plain` pool. */
export type Route<Native> = <T>(
  inside: (open: Transaction<Native>) => Promise<T>,
  plain: () => Promise<T>,
) => Promise<T>;

export interface DrizzleDriver<Native, Client = object> {
  driver: Driver<Native>;
  /** A client for a Drizzle session, whose queries take `route`. */
  routed(route: Route<Native>): object;
  /** Sends SQL through such a client, or through the pool. */
  send: (client: Client, sql: string, values: unknown[]) => Promise<Result>;
}

export function driverOf(pool: object, options: StoreOptions): DrizzleDriver<unknown> {
  const found =
    "unsafe" in pool ? postgresJs(pool as PostgresJs, options) : nodePostgres(pool as Pool, options);
  return found as DrizzleDriver<unknown>;
}

function nodePostgres(pool: Pool, options: StoreOptions): DrizzleDriver<PoolClient, Pool> {
  return {
    driver: pgDriver(pool, options),
    routed: (route) => ({
      query: (...args: [string, unknown[]]) =>
        route<unknown>(
          (open) => statement(open, args),
          () => pool.query(...args),
        ),
    }),
    send,
  };
}

/** The part of a postgres.js client that Drizzle and this file use. */
interface PostgresJs {
  unsafe(sql: string, ...rest: unknown[]): PromiseLike<Rows> & { values(): PromiseLike<unknown> };
  reserve(): Promise<PostgresJs>;
  release(): void;
  options: { max?: number };
}
type Rows = Row[] & { count: number; command: string };

function postgresJs(
  pool: PostgresJs,
  { connectMs = CONNECT_MS }: StoreOptions,
): DrizzleDriver<PostgresJs, PostgresJs> {
  async function send(client: PostgresJs, sql: string, values: unknown[] = []): Promise<Result> {
    const rows = await client.unsafe(sql, values);
    return { rows, count: rows.count, command: rows.command };
  }
  // A reserved connection, because `sql.begin` fails after any error, even one that a savepoint has undone.
  const connect = async (): Promise<PostgresJs> => pool.reserve();
  const release = (connection: PostgresJs): void => connection.release();

  const routed = (route: Route<PostgresJs>): object => ({
    // Its queries are lazy: Drizzle either awaits one, or calls `values` for rows as arrays.
    unsafe(sql: string, ...rest: unknown[]) {
      const run = (
        read: (query: ReturnType<PostgresJs["unsafe"]>) => PromiseLike<unknown>,
      ): Promise<unknown> => {
        const on = async (client: PostgresJs): Promise<unknown> => read(client.unsafe(sql, ...rest));
        return route(
          (open) => open.statement(() => on(open.native), sql),
          () => on(pool),
        );
      };
      return {
        then: (...handlers: Parameters<Promise<unknown>["then"]>) => run((query) => query).then(...handlers),
        values: () => run((query) => query.values()),
      };
    },
  });
  return {
    driver: poolDriver({ pool, size: pool.options.max, connect, release, send }, connectMs),
    routed,
    send,
  };
}
