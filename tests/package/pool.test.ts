// Follows docs/pool.md in an empty project. Prisma 8 cannot be a dependency of the checkout, since parts need Node 22.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, inject, test } from "vitest";
import { ROOT } from "../../src/server/root";
import { createDatabase, query, startPostgres } from "../support/postgres";
import { emptyFolder, run } from "./project";
import { follow, snippetsOf } from "./snippets";

const postgres = await startPostgres();
const { path, remove } = emptyFolder();
afterAll(postgres.stop);
afterAll(remove);

beforeAll(async () => {
  for (const snippet of snippetsOf("docs/pool.md")) follow(snippet, path);
  cpSync(join(import.meta.dirname, "pool"), join(path, "src"), { recursive: true });
  const clients = "@prisma/orm-postgres@8 kysely@latest knex@3 pg@8 @types/pg@8 typescript@6";
  await run(
    path,
    `npm init -y && npm pkg set type=module && npm install --no-audit ${inject("library")} ${clients}`,
  );
});

test("the page's code compiles, and each client writes once", async () => {
  const DATABASE_URL = await createDatabase(postgres.url);
  const table = snippetsOf("docs/recipes.md").find(({ name }) => name.endsWith(".sql"));
  await query(
    DATABASE_URL,
    `${table.code} CREATE TABLE "Note" (id serial PRIMARY KEY, owner text, text text)`,
  );
  await run(path, "npx tsc --strict --skipLibCheck --module nodenext --types node --outDir out src/main.ts");
  expect(await run(path, "node out/main.js", { DATABASE_URL })).toBe("prisma 1\nkysely 1\nknex 1");
});

test("the tests of writes that try to escape, and the property test, pass through Prisma 8", async () => {
  const env = { PRISMA_8_DIR: path, TEST_DATABASE_URL: postgres.url, NO_COLOR: "1" };
  const files = "tests/library/pool.test tests/library/property";
  const output = await run(
    ROOT,
    `npx vitest run --config tests/vitest.config.ts ${files} -t "Prisma 8"`,
    env,
  );
  expect(output).toMatch(/Tests +13 passed/);
});
