import { existsSync } from "node:fs";
import { mkdir, readFile, rename, stat, writeFile } from "node:fs/promises";
import { PGlite } from "@electric-sql/pglite";
import { PGLiteSocketServer } from "@electric-sql/pglite-socket";
import pg from "pg";
import { migrate } from "../../src/server/database/migrate";

const CACHE = new URL("../../node_modules/.cache/order-once/", import.meta.url);

/** The one connection to a new database in memory, with the shop's tables. It never reads DATABASE_URL. */
export async function startPostgres(): Promise<pg.PoolClient> {
  const server = new PGLiteSocketServer({ db: await emptyDatabase(), host: "127.0.0.1", port: 0 });
  await server.start();
  const pool = new pg.Pool({ connectionString: `postgresql://postgres@${server.getServerConn()}/postgres` });
  await migrate(pool);
  // A sequence skips a number at each rollback, and a learner would take a lone "order 2" for a duplicate.
  await pool.query(`
    CREATE FUNCTION next_number() RETURNS int LANGUAGE sql AS 'SELECT coalesce(max(number), 0) + 1 FROM "Order"';
    ALTER TABLE "Order" ALTER number SET DEFAULT next_number();
    CREATE TABLE "Job" ("paymentId" text)`);
  return pool.connect();
}

/** `initdb` is most of the cost of a start, so its files are kept until another PGlite is installed. */
async function emptyDatabase(): Promise<PGlite> {
  const { size, mtimeMs } = await stat(new URL(import.meta.resolve("@electric-sql/pglite")));
  const kept = new URL(`empty-database-${size}-${Math.round(mtimeMs)}.tar`, CACHE);
  if (existsSync(kept)) return PGlite.create({ loadDataDir: new Blob([await readFile(kept)]) });

  const db = await PGlite.create();
  // The templates are two thirds of the files, and nothing here creates a database.
  await db.exec("UPDATE pg_database SET datistemplate = false");
  for (const name of ["template0", "template1"]) await db.exec(`DROP DATABASE ${name}`);
  await db.exec("CHECKPOINT");
  // Renamed into place, so that a start at the same moment, or after a kill, never reads half a file.
  const partial = new URL(`${kept.href}.${process.pid}`);
  await mkdir(CACHE, { recursive: true });
  await writeFile(partial, await (await db.dumpDataDir("none")).bytes());
  await rename(partial, kept);
  return db;
}
