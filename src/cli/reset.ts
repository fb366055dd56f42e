import { deleteEmbedded } from "../server/database/embedded";
import { env } from "../server/env";
import { StartError } from "../server/start-error";

export async function reset(): Promise<void> {
  if (env.DATABASE_URL)
    throw new StartError("reset deletes only the embedded database, and DATABASE_URL is set.");
  await deleteEmbedded(env.DATA_DIR);
  console.log(`Deleted the database in ${env.DATA_DIR}. The next start makes a new one.`);
}
