import { readFileSync } from "node:fs";
import { createDatabase, query } from "../../support/postgres";

const read = (version, name) => readFileSync(new URL(`release-${version}/${name}`, import.meta.url), "utf8");

/** What a guest of a release holds: a token, each request with its answer, and the lists as last read. */
export const clientOf = (version) => JSON.parse(read(version, "client.json"));

/** A release's database, as if it had been stopped a moment ago. */
export async function restoreRelease(version, settings = {}) {
  const url = await createDatabase(process.env.TEST_DATABASE_URL, settings);
  const since = `now() - timestamptz '${clientOf(version).dumpedAt}'`;
  await query(
    url,
    `${read(version, "database.sql")}
     UPDATE "IdempotencyKey" SET "expiresAt" = "expiresAt" + (${since});
     UPDATE "Payment" SET "createdAt" = "createdAt" + (${since});
     UPDATE pgboss.job SET start_after = now(), keep_until = keep_until + (${since});
     UPDATE pgboss.version SET maintained_on = now()`,
  );
  return url;
}
