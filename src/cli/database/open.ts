import pg from "pg";
import { StartError } from "../../server/settings";
import { migrate } from "./migrate";

export interface Database {
  pool: pg.Pool;
  stop: () => Promise<void>;
}

/** Nine processes fit PostgreSQL's default limit of 100. A wait past 5 s means an outage, and answers 503. */
const SERVER_POOL = { max: 10, connectionTimeoutMillis: 5000, keepAlive: true };
/** PGlite is one session: a second connection would share its transaction. So everyone queues, and for longer. */
const EMBEDDED_POOL = { max: 1, connectionTimeoutMillis: 20_000, idleTimeoutMillis: 0 };

/** A migrated database: the server at `url`, or else the embedded one, in `dataDir` or else in memory. */
export async function openDatabase({ url, dataDir }: { url?: string; dataDir?: string }): Promise<Database> {
  const embedded = url ? undefined : await (await import("./embedded")).startEmbedded(dataDir);
  const pool = new pg.Pool({
    connectionString: url ?? embedded?.url,
    ...(url ? SERVER_POOL : EMBEDDED_POOL),
  });
  // A connection that the server closes is replaced at the next query. Unheard, its error would end the process.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));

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
