import { ok } from "node:assert";
import { compare, progress } from "../rounds";
import { freshRun } from "../runs";
import { startServer } from "../servers";

const LIVE = 1_000_000;
/** Enough for the purge to last through every round. */
const EXPIRED = 400_000;

/** Rows like a real day's: random guests and keys, an order's answer, and the oldest first. */
async function fill(server) {
  await freshRun(server, "ours");
  await server.sql(
    `INSERT INTO "IdempotencyKey" (scope, key, fingerprint, answer, "expiresAt")
     SELECT left(md5(n::text), 22), gen_random_uuid(), fingerprint, answer,
            now() + n * interval '80 milliseconds' + CASE WHEN n > 0 THEN interval '1 hour' ELSE '0' END
     FROM generate_series(1 - $1::int, $2) AS n, (SELECT * FROM "IdempotencyKey" LIMIT 1) AS sample`,
    [EXPIRED, LIVE],
  );
  await server.sql(`VACUUM ANALYZE "IdempotencyKey"`);
  await server.sql("CHECKPOINT");
}

/** New keys into a full table, at rest and during a purge, against new keys into an empty one. */
export async function storedKeys(postgres, { seconds }) {
  progress("Storing a million keys");
  const empty = await startServer(postgres);
  const full = await empty.onNewDatabase();
  await fill(full);

  return compare("A million stored keys", seconds, {
    baseline: () => empty.sql(`TRUNCATE "IdempotencyKey"`).then(() => freshRun(empty, "ours")),
    million: () => freshRun(full, "ours"),
    async purge() {
      await full.ask("use", full.url);
      await full.ask("startPurge");
      const run = await freshRun(full, "ours");
      ok((await full.ask("endPurge")) > 0);
      return run;
    },
  }).finally(empty.stop);
}
