// The lab's own tables. They are in a schema apart, so the shop's schema holds nothing of the lab.
import type { Pool } from "pg";
import type { Db } from "../../server/db";
import { withSetupLock } from "../../server/database/setup-lock";
import type { Cell, Lane } from "./run";

export function createTables(pool: Pool): Promise<void> {
  return withSetupLock(pool, (client) =>
    client.query(`
      CREATE SCHEMA IF NOT EXISTS lab;
      CREATE TABLE IF NOT EXISTS lab.guests (
        id text PRIMARY KEY, scenario text NOT NULL, variant text NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now());
      CREATE TABLE IF NOT EXISTS lab.charge_lanes (
        guest_id text REFERENCES lab.guests ON DELETE CASCADE, number int, lane json NOT NULL,
        PRIMARY KEY (guest_id, number));
      CREATE TABLE IF NOT EXISTS lab.placeholders (
        key text PRIMARY KEY, answer json, created_at timestamptz NOT NULL DEFAULT now())`),
  );
}

/** Before they order anything, so that the sweep finds their rows even if the run is cut short. */
export async function enrolGuests(db: Db, ids: string[], { scenario, variant }: Cell): Promise<void> {
  await db.$executeRaw`INSERT INTO lab.guests SELECT unnest(${ids}::text[]), ${scenario}, ${variant}`;
}

/** Deletes the orders and keys of these lab guests, and of any past the hour that is left for a look. */
export async function sweepGuests(db: Db, ids: string[] = []): Promise<void> {
  await db.$executeRaw`
    WITH gone AS (
      DELETE FROM lab.guests WHERE id = ANY (${ids}::text[]) OR created_at < now() - interval '1 hour'
      RETURNING id
    ), orders AS (
      DELETE FROM "Order" WHERE "guestId" IN (SELECT id FROM gone)
    )
    DELETE FROM "IdempotencyKey" WHERE "scope" IN (SELECT id FROM gone)`;
}

export async function backdateKeys(db: Db, run: { guestIds: string[]; keys: string[] }): Promise<void> {
  await db.$executeRaw`
    WITH placeholders AS (
      UPDATE lab.placeholders SET created_at = created_at - interval '25 hours' WHERE key = ANY (${run.keys})
    )
    UPDATE "IdempotencyKey"
    SET "createdAt" = "createdAt" - interval '25 hours', "expiresAt" = "expiresAt" - interval '25 hours'
    WHERE "scope" = ANY (${run.guestIds})`;
}

export async function chargeLanes(db: Db, guestId: string): Promise<Lane[]> {
  const rows = await db.$queryRaw<{ lane: Lane }[]>`
    SELECT lane FROM lab.charge_lanes WHERE guest_id = ${guestId} ORDER BY number`;
  return rows.map(({ lane }) => lane);
}
