import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { ClientBase, Pool } from "pg";
import { ROOT } from "../root";
import { withSetupLock } from "./setup-lock";

const PRISMA = join(ROOT, "prisma");

/** Prisma's own record of migrations, so that `prisma migrate` and this file agree on what has been applied. */
const HISTORY_TABLE = `
  CREATE TABLE IF NOT EXISTS "_prisma_migrations" (
    id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz,
    migration_name varchar(255) NOT NULL, logs text, rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count int NOT NULL DEFAULT 0)`;

/** Inserts nothing if the migration has been applied. */
const RECORD = `
  INSERT INTO "_prisma_migrations" (id, migration_name, checksum, finished_at, applied_steps_count)
  SELECT gen_random_uuid(), $1::text, encode(sha256($2), 'hex'), now(), 1
  WHERE NOT EXISTS (SELECT FROM "_prisma_migrations" WHERE migration_name = $1 AND finished_at IS NOT NULL)`;

/**
 * A running shop locks these tables in two orders: a checkout takes Order and then Payment, and a charge job the
 * reverse. A migration would deadlock with one or the other. Locking the keys first lets the open checkouts finish
 * and holds back new ones, and the rest is in the jobs' order. A new database has none of the tables.
 */
const LOCK_TABLES = `
  DO 'BEGIN LOCK "IdempotencyKey", "Receipt", "Payment", "Order"; EXCEPTION WHEN undefined_table THEN END'`;

/**
 * Applies the Prisma migrations in one transaction, and then the seed.
 * `prisma migrate deploy` is not used because, killed halfway, it refuses to go on until someone resolves the
 * migration by hand, and its session lock does not work through a pooler.
 */
export async function migrate(pool: Pool): Promise<void> {
  await withSetupLock(pool, applyMigrations);
  await withSetupLock(pool, async (client) => client.query(await readFile(join(PRISMA, "seed.sql"), "utf8")));
}

/** Applies and records each migration that the database lacks. */
async function applyMigrations(client: ClientBase): Promise<void> {
  await client.query(HISTORY_TABLE);
  for (const name of (await readdir(join(PRISMA, "migrations"))).filter((name) => /^\d/.test(name)).sort()) {
    const sql = await readFile(join(PRISMA, "migrations", name, "migration.sql"));
    if ((await client.query(RECORD, [name, sql])).rowCount === 0) continue;
    await client.query(LOCK_TABLES);
    await client.query(sql.toString());
  }
}
