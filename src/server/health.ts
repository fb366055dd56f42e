import { pool } from "./db";
import { unavailable } from "./errors";
import { jobsAreStalled } from "./jobs";
import type { Context } from "./trpc";

/**
 * Reads still work on a full disk, so the probe makes PostgreSQL spill 140 kB to a temporary file. Unlike a
 * write to a table, that needs new space every time, and leaves nothing to log or vacuum.
 * The UPDATE matches no row, but a standby or any other read-only database refuses it.
 */
const PROBE = {
  text: `SET LOCAL work_mem = '64kB'; SELECT count(*) FROM generate_series(1, 10000);
         UPDATE "Secret" SET "value" = "value" WHERE false`,
  // An address that has gone silent would otherwise keep the check waiting for longer than any monitor does.
  query_timeout: pool.options.connectionTimeoutMillis,
};
const DISK_FULL = "53100";
const READ_ONLY = "25006";

/** Throws a 503 that says what keeps this process from doing its work. Being busy is no such thing. */
export async function checkHealth(ctx: Context): Promise<{ status: "ok" }> {
  await pool.query(PROBE).catch(({ code }: { code?: string }) => {
    if (code === DISK_FULL) throw unavailable(ctx, "The database's disk is full.");
    if (code === READ_ONLY) throw unavailable(ctx, "The database is read-only.");
    throw unavailable(ctx, "The database is unavailable. Try again shortly.");
  });
  if (jobsAreStalled()) throw unavailable(ctx, "Jobs are stalled: the workers cannot read their queues.");
  return { status: "ok" };
}
