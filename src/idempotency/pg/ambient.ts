import type { Pool, PoolClient } from "pg";
import { ambientTransaction, type Target } from "../core/join";
import { orCallback, statement, type Open, type Query } from "./client";
import { lend } from "./loan";
import { requirePool } from "./store";

const JOINED = Symbol.for("order-once.pg.ambient");

/**
 * Makes `pool.query` and `pool.connect` join the keyed work that they are called in, and with them any client that
 * is given this pool. It returns the same pool, which is unchanged anywhere else.
 *
 * @example
 * export const pool = ambient(new pg.Pool({ connectionString }));
 * export const db = new Kysely({ dialect: new PostgresDialect({ pool }) });
 */
export function ambient<P extends Pool>(pool: P): P {
  return joinPool(pool, pool);
}

/** Makes `pool` join the keyed work on `primary`, which is another pool if `pool` is a replica's. */
export function joinPool<P extends Pool>(pool: P, primary: Pool): P {
  requirePool(pool);
  const joined = (pool as { [JOINED]?: Target })[JOINED];
  // A replica that is ambient already stops joining work on itself, and joins its primary's.
  if (joined && primary !== pool) Object.assign(joined, { database: primary, pool: primary });
  if (joined) return pool;

  const target: Target = { database: primary, pool: primary };
  const connect = (open: Open): Promise<PoolClient> => Promise.resolve(lend(open));
  for (const [name, inside] of Object.entries({ query: statement, connect })) {
    const plain = (pool[name as "query"] as Query).bind(pool);
    function method(...args: unknown[]): unknown {
      let transaction: Open | undefined;
      try {
        transaction = ambientTransaction(target);
      } catch (error) {
        return orCallback(() => Promise.reject(error as Error))(...args);
      }
      if (!transaction) return plain(...args);
      const enter: Query = (...given) =>
        transaction.enter<unknown>(
          (open) => inside(open, given),
          () => plain(...given),
        );
      return orCallback(enter)(...args);
    }
    Object.assign(pool, { [name]: method, [JOINED]: target });
  }
  return pool;
}
