// The folder released/ is an app that follows the guide of release 0.1.0 word for word, and released-0.2.0/ uses
// every export of that release. Never update either.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, inject, test } from "vitest";
import manifest from "../../package.json";
import { ROOT } from "../../src/server/root";
import { createDatabase, query, startPostgres } from "../support/postgres";
import { packagesLoadedBy } from "./bundle";
import { packApp } from "./pack";
import { emptyFolder, run } from "./project";
import recorded from "./released-0.2.0/recorded.json";

const postgres = await startPostgres();
afterAll(postgres.stop);

const SOURCE = join(import.meta.dirname, "released");
const NEEDS =
  "prisma@7 @prisma/client@7 @prisma/adapter-pg@7 zod superjson react react-dom @tanstack/react-query";
const TOOLS = "typescript@6 tsx @types/node@20 @types/react @types/react-dom";

// The setups share one folder, and each installs only what differs from the one before.
const { path, remove } = emptyFolder();
afterAll(remove);

describe.each([
  {
    title: "a copy of src/idempotency",
    // The client brings the server of its own version, as a peer. The newest server may be ahead of it.
    install: `@trpc/client@11 ${NEEDS} ${TOOLS} structured-headers`,
    copied: true,
    edit: (code) => code.replaceAll('"order-once/', '"./idempotency/'),
  },
  {
    title: "the newest tRPC, with superjson",
    install: `${await packApp(inject("tarballs"))} ${inject("library")}`,
    edit: (code) => code,
  },
  {
    title: "tRPC 11.4.0, with no transformer",
    install: "@trpc/server@11.4.0 @trpc/client@11.4.0",
    edit: (code) => code.replace(/^.*superjson.*\n/gm, ""),
  },
])("an app written for 0.1.0, on $title", ({ install, edit, copied }) => {
  const env = {};
  const report = async (file) => JSON.parse(await run(path, `npx tsx ${file}`, env));

  beforeAll(async () => {
    // package.json is written once, since it lists what is installed.
    cpSync(SOURCE, path, { recursive: true, force: false });
    for (const name of readdirSync(SOURCE).filter((name) => /\.tsx?$/.test(name))) {
      writeFileSync(join(path, name), edit(readFileSync(join(SOURCE, name), "utf8")));
    }
    rmSync(join(path, "idempotency"), { recursive: true, force: true });
    if (copied) {
      const filter = (file) => !/idempotency\/(next|drizzle|express|hono)$/.test(file);
      cpSync(join(ROOT, "src/idempotency"), join(path, "idempotency"), { recursive: true, filter });
      rmSync(join(path, "both-packages.ts"));
    }
    env.DATABASE_URL = await createDatabase(postgres.url);
    // npm cannot change the version of packages that are each other's exact peers while they are installed.
    await run(path, `rm -rf package-lock.json node_modules/@trpc && npm install --no-audit -E ${install}`);
    await run(path, 'npx prisma generate && npx prisma db push --url "$DATABASE_URL"', env);
  });

  test("type-checks", async () => {
    expect(await run(path, "npx tsc")).toBe("");
  });

  test("runs once on a store of its own, with the six methods", async () => {
    expect(await report("own-store.ts")).toEqual({
      first: expect.stringContaining("The first run fails"),
      runs: 2,
      rows: 1,
      differentAnswers: 1,
      otherInput: "UNPROCESSABLE_CONTENT",
    });
  });

  if (!copied) {
    test("mixes the old paths with the new package, either way round", async () => {
      const expected = { runs: 2, commits: 1, rows: 1, mark: { kind: "rejection", details: { left: 0 } } };
      expect(await report("both-packages.ts")).toEqual([expected, expected]);
    });

    test.each([
      ["trpc", "node", ["@trpc/server", "structured-headers", "superjson", "copy-anything", "is-what"]],
      ["prisma", "node", []],
      ["client", "browser", ["@trpc/client", "@trpc/server"]],
      ["react", "browser", ["@tanstack/query-core", "@tanstack/react-query", "react"]],
    ])(
      "order-once/%s builds for %s, and loads only the host's copies of %j",
      async (entry, platform, allowed) => {
        const loaded = await packagesLoadedBy(`order-once/${entry}`, { path, platform });
        expect(loaded.filter((name) => !allowed.includes(name))).toEqual(["order-once"]);
      },
    );
  }

  // Last, because it drops the table of keys.
  test("makes one row from 50 duplicates, and names the fix for each thing forgotten", async () => {
    await query(env.DATABASE_URL, 'TRUNCATE "Booking"');
    expect(await report("main.tsx")).toEqual({
      rows: 1,
      differentAnswers: 1,
      page: expect.stringContaining("<button>Book"),
      withoutLink: expect.stringContaining("put idempotencyLink first in the links"),
      withoutIdentity: expect.stringContaining("scope: (ctx) => ctx.userId"),
      withoutModel: expect.stringContaining("Add it to schema.prisma"),
      withoutTable: expect.stringContaining("prisma migrate dev"),
    });
  });
});

// recorded.json is what this app printed on release 0.2.0, and the keys that it stored there.
describe("an app written for 0.2.0", () => {
  beforeAll(async () => {
    cpSync(`${SOURCE}-0.2.0`, join(path, "0.2.0"), { recursive: true });
    for (const name of ["package.json", "schema.prisma", "db.ts"])
      cpSync(join(SOURCE, name), join(path, name), { force: false });
    const install = `${inject("library")} ${NEEDS} ${TOOLS} @trpc/client@11.4.0 next@${manifest.dependencies.next} pg@8 @types/pg@8 drizzle-orm@0.45`;
    await run(path, `npm install --no-audit ${install} && npx prisma generate`);
  });

  async function reportOn(keys) {
    const env = { DATABASE_URL: await createDatabase(postgres.url) };
    await run(path, 'npx prisma db push --url "$DATABASE_URL"', env);
    for (const row of keys) {
      await query(
        env.DATABASE_URL,
        `INSERT INTO "IdempotencyKey" VALUES ($1, $2, $3, $4, now(), now() + '1 day')`,
        row,
      );
    }
    return JSON.parse(await run(path, "npx tsx 0.2.0/main.ts", env));
  }

  test("type-checks", async () => {
    expect(await run(path, "npx tsc --project 0.2.0")).toBe("");
  });

  test("prints what it did then", async () => {
    expect(await reportOn([])).toEqual(recorded.printed);
  });

  test("replays each key that it stored then, and runs none of them", async () => {
    const report = await reportOn(recorded.keys);
    for (const stack of ["prisma", "pg", "drizzle"]) {
      expect(report[stack]).toEqual({ ...recorded.printed[stack], executed: 0, rows: 0, commits: 0 });
    }
  });
});
