import { openDatabase } from "./database/open";
import { db, pool } from "./db";
import { env } from "./env";
import { loadGuestSecret } from "./guest";
import { startJobs } from "./jobs";
import { onStop } from "./stop";

/**
 * Makes `db`, the guests' tokens and the job queues usable. It starts no worker, so a command can run it beside
 * a live shop. With neither DATABASE_URL nor `dataDir`, the database is in memory.
 */
export async function startServer({ dataDir }: { dataDir?: string }): Promise<void> {
  const database = await openDatabase({ url: env.DATABASE_URL, dataDir }, pool);
  onStop(() => db.$disconnect().then(database.stop));
  await loadGuestSecret(db);
  await startJobs();
}
