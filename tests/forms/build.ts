import { appendFileSync, cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { ROOT } from "../../src/server/root";
import { run } from "../package/project";
import { freePort } from "../support/postgres";
import { launch } from "../support/process";

const NEXT = { 15: "15.5", 16: manifest.dependencies.next };

/**
 * Builds the app beside a copy of the library, and starts it. `folder` must lie outside the checkout, or Next
 * would take the shop's instrumentation for the app's. No tRPC is installed there.
 */
export async function startApp(folder, { next, cacheComponents }, settings) {
  const path = join(folder, `next-${next}`);
  mkdirSync(path, { recursive: true });
  const packages = `next@${NEXT[next]} react@19 react-dom@19 pg@8 superjson@2 structured-headers@2`;
  if (!existsSync(join(path, "node_modules")))
    await run(
      path,
      `npm install --prefix . --no-audit --prefer-offline ${packages} typescript@5 @types/react@19 @types/node@20`,
    );

  for (const name of ["app", "idempotency"]) rmSync(join(path, name), { recursive: true, force: true });
  cpSync(join(import.meta.dirname, "app"), join(path, "app"), { recursive: true });
  cpSync(join(ROOT, "src/idempotency"), join(path, "idempotency"), { recursive: true });
  // With cacheComponents, a page that has a form outside Suspense must say that it waits for the request.
  if (cacheComponents) appendFileSync(join(path, "app/layout.tsx"), "export const instant = false;\n");
  const config = { typescript: { ignoreBuildErrors: true }, experimental: { cpus: 1 }, cacheComponents };
  writeFileSync(join(path, "next.config.mjs"), `export default ${JSON.stringify(config)};`);

  const env = { ...settings, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" };
  const program = "node_modules/next/dist/bin/next";
  await run(path, `node ${program} build`, env);

  const port = await freePort();
  const command = [process.execPath, program, "start", "-H", "127.0.0.1", "-p", String(port)];
  const server = launch(env, { command, cwd: path });
  await vi.waitFor(() => expect(server.printed.stdout).toContain("Ready"), 60_000);
  return { port, stop: () => server.stop("SIGKILL") };
}
