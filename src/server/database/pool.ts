import type { Socket } from "node:net";
import pg from "pg";

/** Nine processes fit PostgreSQL's default limit of 100. A wait past 5 s means an outage, and answers 503. */
const SERVER_POOL = { max: 10, connectionTimeoutMillis: 5000, keepAlive: true };
/** PGlite is one session: a second connection would share its transaction. So everyone queues, and for longer. */
const EMBEDDED_POOL = { max: 1, connectionTimeoutMillis: 20_000, idleTimeoutMillis: 0 };

/** Longer than the 16 s that any transaction may last, so a connection in use that is silent for this long is dead. */
const SILENCE_MS = 20_000;

/** Until `openDatabase` gives it an address, a query fails with this name instead of trying pg's default server. */
const NOT_OPEN = "/the-database-is-not-open-yet";

const socketOf = (client: pg.PoolClient): Socket => client.connection.stream as Socket;

const TOO_MANY_CONNECTIONS = "53300";
/** How soon a pool that the server has refused a connection asks for more again. */
const GROW_AFTER_MS = 5000;

type Connected = Parameters<pg.Pool["connect"]>[0];

/**
 * pg's pool fails whoever needs a new connection when the server has none left.
 * Orders would keep the few connections busy, and the payments would fail.
 * So this pool lowers its limit to the connections that it has, and everyone queues for those.
 */
class ServerPool extends pg.Pool {
  #open = new Set<pg.PoolClient>();
  #grow = setTimeout(() => (this.options.max = SERVER_POOL.max), GROW_AFTER_MS).unref();

  constructor(config: pg.PoolConfig) {
    super(config);
    this.on("connect", (client) => this.#open.add(client));
    this.on("remove", (client) => this.#open.delete(client));
  }

  override connect(): Promise<pg.PoolClient>;
  override connect(done: Connected): void;
  override connect(done?: Connected): Promise<pg.PoolClient> | void {
    if (!done)
      return new Promise((resolve, reject) =>
        this.connect((error, client) => (client ? resolve(client) : reject(error!))),
      );
    super.connect((error, client, release) => {
      const serverIsFull = (error as pg.DatabaseError | undefined)?.code === TOO_MANY_CONNECTIONS;
      if (!serverIsFull || this.#open.size === 0) return done(error, client, release);
      this.options.max = this.#open.size;
      this.#grow.refresh();
      this.connect(done);
    });
  }
}

/** A pool that suits the server at `url`, or else the embedded database. `openDatabase` connects it. */
export function createPool(url: string | undefined): pg.Pool {
  const pool = url
    ? new ServerPool({ connectionString: url, ...SERVER_POOL })
    : new pg.Pool({ host: NOT_OPEN, ...EMBEDDED_POOL });
  // A connection that the server closes is replaced at the next query. Unheard, its error would end the process.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  if (url) closeSilentConnections(pool);
  return pool;
}

/**
 * When the database's address goes dead without closing its sockets, as in a failover, a statement would wait for
 * ever (node-postgres#2973). pg's own `query_timeout` is not enough: Prisma would return that connection to the pool.
 */
function closeSilentConnections(pool: pg.Pool): void {
  pool.on("connect", (client) => socketOf(client).on("timeout", () => socketOf(client).destroy()));
  pool.on("acquire", (client) => socketOf(client).setTimeout(SILENCE_MS));
  pool.on("release", (_error, client) => socketOf(client).setTimeout(0));
}

/** For set-up, where a migration of a large table may rightly take minutes. It lasts until the release. */
export function allowSilence(client: pg.PoolClient): void {
  socketOf(client).setTimeout(0);
}
