import { pool } from "./db";
import { unavailable } from "./errors";
import { jobsAreStalled } from "./jobs";
import type { Context } from "./trpc";

/** An address that has gone silent would otherwise keep the check waiting for longer than any monitor does. */
const PING = { text: "SELECT 1", query_timeout: pool.options.connectionTimeoutMillis };

/** Throws a 503 that says what keeps this process from doing its work. Being busy is no such thing. */
export async function checkHealth(ctx: Context): Promise<{ status: "ok" }> {
  await pool.query(PING).catch(() => {
    throw unavailable(ctx, "The database is unavailable. Try again shortly.");
  });
  if (jobsAreStalled()) throw unavailable(ctx, "Jobs are stalled: the workers cannot read their queues.");
  return { status: "ok" };
}
