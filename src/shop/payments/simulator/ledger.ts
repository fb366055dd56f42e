import type { Pool } from "pg";

/**
 * The simulator's own books. They live in a schema of their own, so that the simulators of several processes
 * agree, and are written with plain SQL: a witness must share no code with what it witnesses.
 */
export interface Ledger {
  /** Records a request and its charge together, unless its key is known. Returns what the key holds. */
  record(entry: Entry, charge: Charge | undefined): Promise<Entry & { replayed: boolean }>;
  countCharges(orderIds: string[]): Promise<number>;
}

export interface Entry {
  key: string;
  parameters: string;
  status: number;
  body: string;
}

export interface Charge {
  id: string;
  amountCents: number;
  orderId: string | null;
}

export async function openLedger(pool: Pool): Promise<Ledger> {
  // Sent as one message, these statements are one transaction, and the lock keeps two processes from racing.
  await pool.query(`
    SELECT pg_advisory_xact_lock(hashtext('payment simulator'));
    CREATE SCHEMA IF NOT EXISTS simulator;
    CREATE TABLE IF NOT EXISTS simulator.requests (
      key text PRIMARY KEY, parameters text NOT NULL, status int NOT NULL, body text NOT NULL,
      created_at timestamptz NOT NULL DEFAULT now());
    CREATE TABLE IF NOT EXISTS simulator.charges (
      id text, amount_cents int NOT NULL, order_id text, created_at timestamptz NOT NULL DEFAULT now(),
      UNIQUE (order_id, id))`);

  return {
    async record(entry, charge) {
      // Like Stripe, it forgets a key after 24 hours, and then takes it for a new one.
      const { rowCount } = await pool.query(
        `WITH request AS (
           INSERT INTO simulator.requests AS old VALUES ($1, $2, $3, $4)
           ON CONFLICT (key) DO UPDATE SET parameters = $2, status = $3, body = $4, created_at = now()
             WHERE old.created_at < now() - interval '24 hours'
           RETURNING key
         ), charge AS (
           INSERT INTO simulator.charges SELECT $5::text, $6::int, $7::text FROM request WHERE $5 IS NOT NULL
         )
         SELECT key FROM request`,
        [
          entry.key,
          entry.parameters,
          entry.status,
          entry.body,
          charge?.id,
          charge?.amountCents,
          charge?.orderId,
        ],
      );
      if (rowCount) return { ...entry, replayed: false };
      const { rows } = await pool.query<Entry>("SELECT * FROM simulator.requests WHERE key = $1", [
        entry.key,
      ]);
      return { ...entry, ...rows[0], replayed: true };
    },

    async countCharges(orderIds) {
      const { rowCount } = await pool.query("SELECT id FROM simulator.charges WHERE order_id = ANY ($1)", [
        orderIds,
      ]);
      return rowCount ?? 0;
    },
  };
}
