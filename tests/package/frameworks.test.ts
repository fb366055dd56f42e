// The project itself has Express 5 and Hono 4. This holds the middlewares to the ends of their ranges, and to NestJS.
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, inject, onTestFinished, test } from "vitest";
import { ROOT } from "../../src/server/root";
import { createDatabase, query, startPostgres } from "../support/postgres";
import { emptyFolder, run } from "./project";
import { snippetsOf } from "./snippets";

const postgres = await startPostgres();
afterAll(postgres.stop);

async function projectWith(packages) {
  const { path, remove } = emptyFolder();
  onTestFinished(remove);
  // Hono 5 and a package under NestJS ask for Node 22, and use nothing of it here.
  await run(path, `npm init -y && npm install --no-audit --no-engine-strict ${packages}`);
  return path;
}

const CONFIG = `export default {
  plugins: [{
    name: "frameworks-from-this-folder",
    enforce: "pre",
    resolveId(id) {
      if (/^(express|hono)(\\/|$)/.test(id)) return this.resolve(id, import.meta.filename);
    },
  }],
  test: {
    setupFiles: "tests/support/environment.ts",
    include: ["tests/library/{routes,express,hono}.test.ts"],
    fileParallelism: false,
    testTimeout: 60_000,
  },
};`;

test.each(["express@4.18.0 hono@4.8.0", "express@4 hono@5"])(
  "the tests of routes pass on %s",
  async (packages) => {
    const config = join(await projectWith(packages), "vitest.config.mjs");
    writeFileSync(config, CONFIG);
    const env = { TEST_DATABASE_URL: postgres.url, NO_COLOR: "1" };
    expect(await run(ROOT, `npx vitest run --root . --config ${config}`, env)).toMatch(
      /Test Files +3 passed/,
    );
  },
);

test("a NestJS controller runs once, with a step, and its exceptions count by their status", async () => {
  const nest = "@nestjs/core@12 @nestjs/common@12 @nestjs/platform-express@12 reflect-metadata rxjs";
  const path = await projectWith(`${inject("library")} pg@8 ${nest}`);
  const url = await createDatabase(postgres.url);
  const table = snippetsOf("docs/recipes.md").find(({ name }) => name.endsWith(".sql"));
  await query(url, `${table.code} CREATE TABLE booking (seat text)`);
  cpSync(join(import.meta.dirname, "nest-app.js"), join(path, "app.mjs"));

  const booked = '{"seat":"1A","ticket":1}';
  expect(JSON.parse(await run(path, "node app.mjs", { DATABASE_URL: url }))).toEqual([
    [201, booked, null],
    [201, booked, "true"],
    [422, expect.stringContaining("key-reused"), null],
    [409, expect.stringContaining("Taken"), null],
    [409, expect.stringContaining("Taken"), "true"],
  ]);
  expect((await query(url, "SELECT seat FROM booking")).rows).toEqual([{ seat: "1A" }]);
});
