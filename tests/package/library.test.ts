import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll, describe, expect, inject, test } from "vitest";
import { ROOT } from "../../src/server/root";
import { createDatabase, startPostgres } from "../support/postgres";
import { emptyFolder, run } from "./project";

const postgres = await startPostgres();
afterAll(postgres.stop);

/** Every block of the guide that opens with a file's name. */
const guide = readFileSync(join(ROOT, "docs/add-to-your-app.md"), "utf8");
const snippets = [...guide.matchAll(/^```\w+\n\/\/ (\S+)\n(.*?)^```/gms)].map(([, name, code]) => ({
  name,
  code,
}));

const NEEDS =
  "prisma@7 @prisma/client@7 @prisma/adapter-pg@7 zod superjson react react-dom @tanstack/react-query";
const TOOLS = "typescript@6 tsx @types/node@20 @types/react @types/react-dom";

describe.each([
  { title: "the newest tRPC, with superjson", trpc: "11", edit: (code) => code },
  {
    title: "tRPC 11.4.0, with no transformer",
    trpc: "11.4.0",
    edit: (code) => code.replace(/^.*superjson.*\n/gm, ""),
  },
  {
    title: "a copy of src/idempotency",
    trpc: "11",
    copied: true,
    edit: (code) => code.replaceAll('"order-once/', '"./idempotency/'),
  },
])("an app that follows the guide, on $title", ({ trpc, edit, copied }) => {
  const { path, remove } = emptyFolder();
  const env = {};
  afterAll(remove);
  beforeAll(async () => {
    cpSync(join(import.meta.dirname, "host"), path, { recursive: true });
    if (copied) cpSync(join(ROOT, "src/idempotency"), join(path, "idempotency"), { recursive: true });
    for (const { name, code } of snippets) writeFileSync(join(path, name), code, { flag: "a" });
    for (const name of [...snippets.map(({ name }) => name), "check-types.ts", "main.tsx"]) {
      writeFileSync(join(path, name), edit(readFileSync(join(path, name), "utf8")));
    }
    env.DATABASE_URL = await createDatabase(postgres.url);
    const ours = copied ? "structured-headers" : inject("tarball");
    await run(
      path,
      `npm install --no-audit -E @trpc/server@${trpc} @trpc/client@${trpc} ${NEEDS} ${TOOLS} ${ours}`,
    );
    await run(path, 'npx prisma generate && npx prisma db push --url "$DATABASE_URL"', env);
  });

  test("type-checks, with no `any` and no cast", async () => {
    expect(snippets.map(({ code }) => code.replace(/>.*</g, "")).join()).not.toMatch(
      /^(?!\s*\/\/).*\b(any|as)\b/m,
    );
    expect(await run(path, "npx tsc")).toBe("");
  });

  test("makes one row from 50 duplicates, and names the fix for each thing forgotten", async () => {
    expect(JSON.parse(await run(path, "npx tsx main.tsx", env))).toEqual({
      rows: 1,
      differentAnswers: 1,
      page: expect.stringContaining("<button>Book"),
      withoutLink: expect.stringContaining("put idempotencyLink first in the links"),
      withoutIdentity: expect.stringContaining("scope: (ctx) => ctx.userId"),
      withoutModel: expect.stringContaining("Add it to schema.prisma"),
      withoutTable: expect.stringContaining("prisma migrate dev"),
    });
  });

  if (copied) return;
  test.each([
    ["trpc", "node", ["@trpc/server", "structured-headers", "superjson", "copy-anything", "is-what"]],
    ["prisma", "node", []],
    ["client", "browser", ["@trpc/client", "@trpc/server"]],
    ["react", "browser", ["@tanstack/query-core", "@tanstack/react-query", "react"]],
  ])(
    "order-once/%s builds for %s, and loads only the host's copies of %j",
    async (entry, platform, allowed) => {
      const stdin = { contents: `export * from "order-once/${entry}"`, resolveDir: path };
      const options = { stdin, platform, absWorkingDir: path, bundle: true, write: false, metafile: true };
      const files = Object.keys((await build(options)).metafile.inputs);
      const expected = ["order-once/dist/library", ...allowed].map((name) => `node_modules/${name}/`);
      expect(files.filter((file) => !expected.some((start) => file.startsWith(start)))).toEqual(["<stdin>"]);
    },
  );
});
