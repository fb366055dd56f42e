// The clients that join through an ambient pool alone. PRISMA_8_DIR names a folder that has Prisma 8, and runs only that.
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { drizzle } from "drizzle-orm/node-postgres";
import { pgTable, text } from "drizzle-orm/pg-core";
import knex from "knex";
import { Kysely, PostgresDialect } from "kysely";
import pg from "pg";
import { afterAll } from "vitest";
import { ambient } from "../../src/idempotency/pg";

const pools = [];
afterAll(() => Promise.all(pools.map((pool) => pool.end())));

export function ambientPool(url, options) {
  pools.push(ambient(new pg.Pool({ connectionString: url, ...options }).on("error", () => {})));
  return pools.at(-1);
}

/** Each makes a `db`, and says how it inserts a note and opens a transaction, perhaps `{ serializable: true }`. */
const ON_NODE_20 = {
  pg: (pool) => ({
    db: pool,
    insert: (db, { owner, text }) =>
      db.query('INSERT INTO "Note" (owner, text) VALUES ($1, $2)', [owner, text]),
    async transaction(db, work, { serializable } = {}) {
      const nested = db !== pool;
      const client = nested ? db : await pool.connect();
      try {
        await client.query(
          nested ? "SAVEPOINT a" : `BEGIN ${serializable ? "ISOLATION LEVEL SERIALIZABLE" : ""}`,
        );
        await work(client);
        await client.query(nested ? "RELEASE a" : "COMMIT");
      } catch (error) {
        await client.query(nested ? "ROLLBACK TO a" : "ROLLBACK");
        throw error;
      } finally {
        if (!nested) client.release();
      }
    },
  }),
  Kysely: (pool) => ({
    db: new Kysely({ dialect: new PostgresDialect({ pool }) }),
    insert: (db, note) => db.insertInto("Note").values(note).execute(),
    async transaction(db, work, { serializable } = {}) {
      if (!db.isTransaction) {
        const builder = db.transaction();
        return (serializable ? builder.setIsolationLevel("serializable") : builder).execute(work);
      }
      const raw = (sql) => db.executeQuery({ sql, parameters: [], query: { kind: "RawNode" } });
      await raw('savepoint "a"');
      await work(db).catch((error) => raw('rollback to "a"').then(() => Promise.reject(error)));
    },
  }),
  Knex: (pool) => ({
    db: knex({ client: "pg", connectionPool: pool, log: { warn() {} } }),
    insert: async (db, note) => db("Note").insert(note),
    transaction: (db, work, { serializable } = {}) =>
      db.transaction(work, serializable && { isolationLevel: "serializable" }),
  }),
  Drizzle: (pool) => ({
    db: drizzle(pool),
    insert: async (db, note) => db.insert(pgTable("Note", { owner: text(), text: text() })).values(note),
    transaction: (db, work, { serializable } = {}) =>
      db.transaction(work, serializable && { isolationLevel: "serializable" }),
  }),
};

async function prisma8(folder) {
  const { resolve } = createRequire(join(folder, "package.json"));
  const load = (path) => import(pathToFileURL(resolve(`@prisma/orm-postgres/${path}`)).href);
  const { autoincrement, defineContract, postgres15, postgresDriver } = await load("contract-builder");
  const { default: postgres } = await load("runtime");
  const contract = defineContract(
    { requiredCapabilities: [...postgres15, ...postgresDriver] },
    ({ field, model, type }) => ({
      models: {
        Note: model("Note", {
          fields: {
            id: field.column(type.Int()).default(autoincrement()).id(),
            owner: field.column(type.String()),
            text: field.column(type.String()),
          },
        }).sql({ table: "Note" }),
      },
    }),
  );
  return (pool) => ({
    db: postgres({ contract, pg: pool }),
    insert: async (db, note) => db.orm.public.Note.create(note),
    transaction: (db, work, { serializable } = {}) =>
      serializable ? db.transaction(work, { isolationLevel: "Serializable" }) : db.transaction(work),
  });
}

const folder = process.env.PRISMA_8_DIR;
export const POOL_CLIENTS = Object.entries(folder ? { "Prisma 8": await prisma8(folder) } : ON_NODE_20);
