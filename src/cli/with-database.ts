import { existsSync } from "node:fs";
import { join } from "node:path";
import { env } from "../server/env";
import { startServer } from "../server/start";
import { StartError } from "../server/start-error";
import { stopAll } from "../server/stop";

/** Opens the shop's database for one command. It starts no worker, so it takes no job from a running shop. */
export async function withDatabase<T>(work: () => Promise<T>): Promise<T> {
  // A new, empty database would answer that there is nothing to find.
  if (!env.DATABASE_URL && !existsSync(join(env.DATA_DIR, "pglite"))) {
    throw new StartError(
      `There is no database in ${env.DATA_DIR}. Set DATABASE_URL or DATA_DIR as for the shop.`,
    );
  }
  await startServer({ dataDir: env.DATA_DIR });
  return work().finally(stopAll);
}
