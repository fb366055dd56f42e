import { afterAll, expect, test, vi } from "vitest";
import { startTestApp } from "../../support/app";
import { newGuest } from "../../support/guest";
import { createDatabase, query } from "../../support/postgres";

// A role's limit refuses a connection as a full server does, and leaves the server to the other files.
const admin = await createDatabase(process.env.TEST_DATABASE_URL);
const url = new URL(admin);
const role = (url.username = url.pathname.slice(1));
await query(admin, `CREATE ROLE ${role} LOGIN CONNECTION LIMIT 3; ALTER DATABASE ${role} OWNER TO ${role}`);
const app = await startTestApp({ DATABASE_URL: url.href });
afterAll(app.stop);

test("with three connections to be had, orders and their payments all take turns, and none fails", async () => {
  const guest = await newGuest(app.url);
  const answers = await Promise.all(Array.from({ length: 40 }, () => guest.order()));

  expect(answers.map(({ status }) => status)).toEqual(Array(40).fill(201));
  await expect.poll(() => app.db.order.count({ where: { receiptStatus: "sent" } })).toBe(40);
  expect(app.logs.filter(({ event }) => event !== "attempt")).toEqual([]);
});

test("when the server has room again, the pool grows back", async () => {
  const { pool } = app.database;
  await query(admin, `ALTER ROLE ${role} CONNECTION LIMIT -1`);
  await vi.waitUntil(() => pool.options.max === 10, { timeout: 20_000 });

  const taken = await Promise.all(Array.from({ length: 8 }, () => pool.connect()));
  expect(pool.totalCount).toBeGreaterThanOrEqual(8);
  for (const client of taken) client.release();
});
