import type { Pool } from "pg";
import { StartError } from "../start-error";
import { migrate } from "./migrate";
import { createPool } from "./pool";

export interface Database {
  pool: Pool;
  stop: () => Promise<void>;
}

/** A migrated database: the server at `url`, or else the embedded one, in `dataDir` or else in memory. */
export async function openDatabase(
  { url, dataDir }: { url?: string; dataDir?: string },
  pool: Pool = createPool(url),
): Promise<Database> {
  const embedded = url ? undefined : await (await import("./embedded")).startEmbedded(dataDir);
  // The embedded database takes any free port, so its address is known only here.
  pool.options.connectionString = url ?? embedded?.url;

  try {
    await migrate(pool);
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    throw new StartError(
      `Cannot use the database ${url ? "at DATABASE_URL" : `in ${dataDir}`}: ${message || code}.`,
    );
  }
  return {
    pool,
    async stop() {
      await pool.end();
      await embedded?.stop();
    },
  };
}
