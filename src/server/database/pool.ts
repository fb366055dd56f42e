import pg from "pg";

/** Nine processes fit PostgreSQL's default limit of 100. A wait past 5 s means an outage, and answers 503. */
const SERVER_POOL = { max: 10, connectionTimeoutMillis: 5000, keepAlive: true };
/** PGlite is one session: a second connection would share its transaction. So everyone queues, and for longer. */
const EMBEDDED_POOL = { max: 1, connectionTimeoutMillis: 20_000, idleTimeoutMillis: 0 };

/** Until `openDatabase` gives it an address, a query fails with this name instead of trying pg's default server. */
const NOT_OPEN = "/the-database-is-not-open-yet";

/** A pool that suits the server at `url`, or else the embedded database. `openDatabase` connects it. */
export function createPool(url: string | undefined): pg.Pool {
  const pool = new pg.Pool(
    url ? { connectionString: url, ...SERVER_POOL } : { host: NOT_OPEN, ...EMBEDDED_POOL },
  );
  // A connection that the server closes is replaced at the next query. Unheard, its error would end the process.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  return pool;
}
