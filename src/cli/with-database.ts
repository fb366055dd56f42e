import { env } from "../server/env";
import { startServer } from "../server/start";
import { stopAll } from "../server/stop";

/** Opens the shop's database for one command. It starts no worker, so it takes no job from a running shop. */
export async function withDatabase<T>(work: () => Promise<T>): Promise<T> {
  await startServer({ dataDir: env.DATA_DIR });
  return work().finally(stopAll);
}
