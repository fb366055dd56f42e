import type { Pool, PoolClient } from "pg";
import type { Claim, Row } from "../core/store";
import { ignore } from "../core/transaction";
import { ANOTHER_CLIENT, CALLERS_TRANSACTION, requireSameAddress } from "../sql/caller";
import { transactOn } from "../sql/pool";
import { CONNECT_MS, sqlStore, type SqlDriver, type SqlStore, type StoreOptions } from "../sql/store";
import { clientFor, STAND_IN } from "./client";

/** Keeps keys in a table, through a node-postgres `Pool`. The work gets the client that holds the transaction. */
export function pgStore(pool: Pool, options: StoreOptions = {}): SqlStore<PoolClient> {
  return sqlStore(pgDriver(pool, options), options);
}

export function requirePool(pool: object): void {
  if ("totalCount" in pool) return;
  throw new Error(
    "Order Once needs a PostgreSQL `Pool`: on one `Client`, all attempts would share a transaction.",
  );
}

export function pgDriver(
  pool: Pool,
  { connectMs = CONNECT_MS }: StoreOptions,
): SqlDriver<PoolClient, PoolClient> {
  requirePool(pool);
  return {
    database: pool,
    pool,
    connections: pool.options.max,
    begin: transactOn<PoolClient>(
      {
        // A connection that breaks between statements emits "error", which ends the process unless it is heard.
        connect: async () => (await pool.connect()).on("error", ignore),
        release: (client, broken) => client.off("error", ignore).release(broken),
        command: (client, sql) => client.query(sql),
      },
      connectMs,
    ),
    send: async (client, sql, values) => (await (client ?? pool).query<Row>(sql, values)).rows,
    clientFor: (transaction, claim) => (checkCaller(claim, pool), clientFor(transaction)),
    nativeOf: (client) => client,
  };
}

/** A caller's client of another shape needs no check: a resolver that expects it fails at its first query. */
function checkCaller(claim: Claim, pool: Pool): void {
  const theirs = Object(claim.client) as Partial<Pool & PoolClient>;
  // Prisma 8 has a method named `query` too.
  if (theirs === pool || STAND_IN in theirs || typeof theirs.query !== "function" || "orm" in theirs) return;
  if (!theirs.options) throw new Error("escapeLiteral" in theirs ? CALLERS_TRANSACTION : ANOTHER_CLIENT);
  requireSameAddress(claim, theirs.options, pool.options);
}
