import { createHash, randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Pool } from "pg";
import { ROOT } from "../root";
import { withSetupLock } from "./setup-lock";

const PRISMA = join(ROOT, "prisma");

/** Prisma's own record of migrations, so that `prisma migrate` and this file agree on what has been applied. */
const HISTORY_TABLE = `
  CREATE TABLE IF NOT EXISTS "_prisma_migrations" (
    id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz,
    migration_name varchar(255) NOT NULL, logs text, rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count int NOT NULL DEFAULT 0)`;

/**
 * Applies the Prisma migrations and the seed in one transaction.
 * `prisma migrate deploy` is not used because, killed halfway, it refuses to go on until someone resolves the
 * migration by hand, and its session lock does not work through a pooler.
 */
export function migrate(pool: Pool): Promise<void> {
  return withSetupLock(pool, async (client) => {
    await client.query(HISTORY_TABLE);
    const { rows: applied } = await client.query<{ name: string }>(
      `SELECT migration_name AS name FROM "_prisma_migrations" WHERE finished_at IS NOT NULL`,
    );
    const names = (await readdir(join(PRISMA, "migrations"))).filter((name) => /^\d/.test(name)).sort();

    for (const name of names.filter((name) => !applied.some((row) => row.name === name))) {
      const sql = await readFile(join(PRISMA, "migrations", name, "migration.sql"), "utf8");
      await client.query(sql);
      await client.query(
        `INSERT INTO "_prisma_migrations" (id, checksum, migration_name, finished_at, applied_steps_count)
         VALUES ($1, $2, $3, now(), 1)`,
        [randomUUID(), createHash("sha256").update(sql).digest("hex"), name],
      );
    }
    await client.query(await readFile(join(PRISMA, "seed.sql"), "utf8"));
  });
}
