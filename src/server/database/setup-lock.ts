import { setTimeout as sleep } from "node:timers/promises";
import type { DatabaseError, Pool, PoolClient } from "pg";
import { allowSilence } from "./pool";

/** PostgreSQL's codes for a lock that was not granted in time, and for a deadlock. */
const LOCK_ERRORS = ["55P03", "40P01"];
/** The first tries give up before PostgreSQL looks for a deadlock, at 1 s, and might end a shopper's transaction. */
const PATIENCE_STEP_MS = 200;
/** About a minute and a half in all. */
const MAX_TRIES = 20;

/**
 * Runs a piece of set-up in a transaction, in one process at a time.
 * The lock ends with the transaction, so it survives neither a crash nor a pooler's change of connection.
 *
 * Other processes may be taking orders, which queue behind any table lock that the set-up holds or waits for.
 * So a set-up that cannot get its locks rolls back, lets them through, and runs again with more patience.
 */
export async function withSetupLock(
  pool: Pool,
  work: (client: PoolClient) => Promise<unknown>,
  tries = 1,
): Promise<void> {
  const client = await pool.connect();
  allowSilence(client);
  try {
    await client.query("BEGIN; SELECT pg_advisory_xact_lock(hashtext('order-once setup'))");
    await client.query(`SET LOCAL lock_timeout = ${tries * PATIENCE_STEP_MS}`);
    await work(client);
    await client.query("COMMIT");
    client.release();
  } catch (error) {
    // Closing the connection rolls back.
    client.release(true);
    if (tries === MAX_TRIES || !LOCK_ERRORS.includes((error as DatabaseError).code ?? "")) throw error;
    await sleep(tries * PATIENCE_STEP_MS);
    await withSetupLock(pool, work, tries + 1);
  }
}
