import { PrismaPg } from "@prisma/adapter-pg";
import { sql } from "drizzle-orm";
import { drizzle as onNodePostgres } from "drizzle-orm/node-postgres";
import { drizzle as onPostgresJs } from "drizzle-orm/postgres-js";
import pg from "pg";
import postgres from "postgres";
import * as drizzle from "../../src/idempotency/drizzle";
import * as nodePostgres from "../../src/idempotency/pg";
import * as prisma from "../../src/idempotency/prisma";
import { PrismaClient } from "../../src/server/generated/client";

/** Room for all the attempts that crashes.test.ts holds open at once. */
const max = 12;

/** Without a listener, an idle connection that breaks would end the process. */
const poolOn = (url) => new pg.Pool({ connectionString: url, max }).on("error", () => {});

const onDrizzle = (db) => ({
  imported: drizzle.ambient(db),
  store: drizzle.drizzleStore(db),
  send: async (db, text) => db.execute(sql.raw(text)),
  nest: (db, work) => db.transaction(work),
  close: () => db.$client.end(),
});

/**
 * Each store, with the ambient client that an app would import, and that client's way to `send` a statement and
 * to `nest` a transaction.
 */
export const STORES = {
  prisma(url) {
    const db = prisma.ambient(new PrismaClient({ adapter: new PrismaPg({ connectionString: url, max }) }));
    return {
      imported: db,
      store: prisma.prismaStore(db),
      send: async (db, text) => db.$executeRawUnsafe(text),
      nest: (db, work) => db.$transaction(work),
      close: () => db.$disconnect(),
    };
  },
  pg(url) {
    const pool = nodePostgres.ambient(poolOn(url));
    return {
      imported: pool,
      store: nodePostgres.pgStore(pool),
      send: async (db, text) => db.query(text),
      async nest(db, work) {
        await db.query("SAVEPOINT mine");
        await work(db).catch(() => db.query("ROLLBACK TO SAVEPOINT mine"));
      },
      close: () => pool.end(),
    };
  },
  "drizzle-node-postgres": (url) => onDrizzle(onNodePostgres(poolOn(url))),
  "drizzle-postgres-js": (url) => onDrizzle(onPostgresJs(postgres(url, { max, onnotice() {} }))),
};
