import { afterAll, expect, test, vi } from "vitest";
import { openDatabase } from "../../src/server/database/open";
import { createDatabase, query, startPostgres } from "../support/postgres";
import { launch } from "../support/process";
import { UNSET } from "../support/settings";

const postgres = await startPostgres();
afterAll(postgres.stop);

function prisma(DATABASE_URL, line) {
  // CHECKPOINT_DISABLE keeps Prisma from looking for a newer version of itself.
  const env = { DATABASE_URL, CHECKPOINT_DISABLE: "1" };
  return launch(env, { command: ["npx", "--no", "prisma", ...line.split(" ")] }).ended;
}

const migrateAsAtStart = async (url) => (await openDatabase({ url })).stop();
const history = async (url) =>
  (await query(url, "SELECT migration_name, checksum FROM _prisma_migrations ORDER BY 1")).rows;

test("after a start, Prisma finds every migration applied, and no difference from the schema", async () => {
  const url = await createDatabase(postgres.url);
  await migrateAsAtStart(url);

  const upToDate = { code: 0, stdout: expect.stringContaining("up to date") };
  expect(await prisma(url, "migrate status")).toMatchObject(upToDate);
  const diff = "migrate diff --from-config-datasource --to-schema prisma/schema.prisma --exit-code";
  expect(await prisma(url, diff)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("No difference"),
  });
});

test("a start after `prisma migrate deploy` applies nothing twice, and both keep the same history", async () => {
  const [ours, theirs] = [await createDatabase(postgres.url), await createDatabase(postgres.url)];
  expect((await prisma(theirs, "migrate deploy")).code).toBe(0);

  await migrateAsAtStart(theirs);
  await migrateAsAtStart(ours);

  expect(await history(ours)).toEqual(await history(theirs));
});

/** The app's modules as another process would have them, sharing nothing with those loaded before. */
async function loadApp() {
  delete globalThis.orderOnce;
  vi.resetModules();
  return {
    ...(await import("../../src/shop/start")),
    ...(await import("../../src/server/db")),
    ...(await import("../../src/server/stop")),
  };
}

// Real processes drift apart as they load. These go through every step of the set-up side by side.
test("five apps set up one empty database at the same moment", async (t) => {
  for (const [name, value] of Object.entries(UNSET)) vi.stubEnv(name, value);
  vi.stubEnv("DATABASE_URL", await createDatabase(postgres.url));
  const apps = [];
  while (apps.length < 5) apps.push(await loadApp());
  expect(new Set(apps.map(({ pool }) => pool)).size).toBe(5);
  t.onTestFinished(() => Promise.all(apps.map((app) => app.stopAll())));

  await Promise.all(apps.map((app) => app.startShop({})));

  expect(await Promise.all(apps.map(({ db }) => db.product.count()))).toEqual(Array(5).fill(6));
});
