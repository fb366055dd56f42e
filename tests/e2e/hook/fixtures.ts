import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test as base } from "@playwright/test";
import { buildSync } from "esbuild";
import { openBlog } from "../../support/blog";

/** The project has React 19, and npm will not put another major beside it. So 18 gets a folder of its own. */
function react18() {
  const folder = join(import.meta.dirname, "../../../node_modules/.cache/react-18");
  if (!existsSync(join(folder, "node_modules/react-dom")))
    execFileSync("npm", ["install", "--prefix", folder, "--no-audit", "react@18", "react-dom@18"]);
  return Object.fromEntries(["react", "react-dom"].map((name) => [name, join(folder, "node_modules", name)]));
}

/** React's development build, since only there does StrictMode run everything twice. */
function bundle(react) {
  return buildSync({
    entryPoints: [join(import.meta.dirname, "page.tsx")],
    alias: react === 18 ? react18() : {},
    define: { "process.env.NODE_ENV": '"development"' },
    jsx: "automatic",
    bundle: true,
    write: false,
  }).outputFiles[0].text;
}

export const testWithReact = (react) =>
  base.extend({
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    script: [({}, use) => use(bundle(react)), { scope: "worker", timeout: 120_000 }],
    database: [
      // eslint-disable-next-line no-empty-pattern
      async ({}, use) => {
        const database = await openBlog();
        await use(database);
        await database.stop();
      },
      { scope: "worker", timeout: 120_000 },
    ],
    async blog({ database, script }, use) {
      const files = { "/": '<main></main><script src="/page.js"></script>', "/page.js": script };
      const blog = await database.serve({ files });
      await use(blog);
      await blog.stop();
    },
    baseURL: ({ blog }, use) => use(blog.url),
    /** What the page threw or logged as an error. A test that expects some empties the list. */
    errors: [
      async ({ page }, use) => {
        const errors = [];
        page.on("pageerror", (error) => errors.push(error.message));
        page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
        await use(errors);
        base.expect(errors.filter((text) => !text.startsWith("Failed to load resource"))).toEqual([]);
      },
      { auto: true },
    ],
  });
