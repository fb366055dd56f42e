import { readFileSync } from "node:fs";
import { createDatabase, query } from "../../../support/postgres";
import client from "./client.json";

/** What a guest of the release holds: a token, each request with its answer, and the lists as last read. */
export { client };

/** The release's database, as if it had been stopped a moment ago. */
export async function restoreRelease(settings = {}) {
  const url = await createDatabase(process.env.TEST_DATABASE_URL, settings);
  const since = `now() - timestamptz '${client.dumpedAt}'`;
  await query(
    url,
    `${readFileSync(new URL("database.sql", import.meta.url), "utf8")}
     UPDATE "IdempotencyKey" SET "expiresAt" = "expiresAt" + (${since});
     UPDATE "Payment" SET "createdAt" = "createdAt" + (${since});
     UPDATE pgboss.job SET start_after = now(), keep_until = keep_until + (${since});
     UPDATE pgboss.version SET maintained_on = now()`,
  );
  return url;
}
