import type { Pool, PoolClient } from "pg";
import { allowSilence } from "./pool";

/**
 * Runs a piece of set-up in a transaction, in one process at a time.
 * The lock ends with the transaction, so it survives neither a crash nor a pooler's change of connection.
 */
export async function withSetupLock(
  pool: Pool,
  work: (client: PoolClient) => Promise<unknown>,
): Promise<void> {
  const client = await pool.connect();
  allowSilence(client);
  try {
    await client.query("BEGIN; SELECT pg_advisory_xact_lock(hashtext('order-once setup'))");
    await work(client);
    await client.query("COMMIT");
    client.release();
  } catch (error) {
    // Closing the connection rolls back.
    client.release(true);
    throw error;
  }
}
