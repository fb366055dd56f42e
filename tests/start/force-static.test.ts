import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../../src/server/root";
import { launch } from "../support/process";

/** Inside the checkout, where Next finds its packages. */
const folder = join(ROOT, ".data", "force-static");

const FILES = {
  "next.config.mjs": "export default { typescript: { ignoreBuildErrors: true } };",
  "app/layout.js": "export default ({ children }) => <html><body>{children}</body></html>;",
  "app/page.js": `
    import { IdempotencyKeyField } from "../../../src/idempotency/next";
    export const dynamic = "force-static";
    export default () => <form><IdempotencyKeyField /></form>;`,
};

test("a page that would give every visitor one key does not build", async () => {
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  mkdirSync(join(folder, "app"), { recursive: true });
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);

  const env = { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" };
  const { code, stderr } = await launch(env, { command: ["npx", "--no", "next", "build", folder] }).ended;

  expect(code).toBe(1);
  expect(stderr).toContain("Error: IdempotencyKeyField needs a new key at each request");
}, 300_000);
