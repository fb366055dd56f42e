import { cpSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../../src/server/root";
import { newGuest, sampleOrder } from "../support/guest";
import { launch, startProcess } from "../support/process";
import { expectOrdersOnce } from "./checkout";
import { emptyFolder } from "./data-folder";

const COPIED = [".config", "next.config.js", "package.json", "prisma", "public", "src", "tsconfig.json"];
const DELETED = ["src/lab", "src/workshop", "src/app/(learn)", "workshop"];

/** Inside the checkout, since Turbopack follows no link to a node_modules outside it. */
const cwd = join(ROOT, ".data", "without-lab");
const remove = (path) => rmSync(join(cwd, path), { recursive: true, force: true });

async function expectToPass(line) {
  const { code, stdout, stderr } = await launch({ NODE_ENV: "production" }, { command: line.split(" "), cwd })
    .ended;
  expect(code, stdout + stderr).toBe(0);
}

test("with the lab and the workshop deleted, the app type-checks, builds and orders once", async () => {
  remove(".");
  onTestFinished(() => remove("."));
  mkdirSync(cwd, { recursive: true });
  for (const name of COPIED) cpSync(join(ROOT, name), join(cwd, name), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
  DELETED.forEach(remove);

  await expectToPass("npm run build");
  await expectToPass("npx --no tsc");
  const { url } = await startProcess({ DATA_DIR: emptyFolder() }, { cwd });

  await expectOrdersOnce(url);
  expect(await (await fetch(url)).text()).not.toMatch(/href="\/(lab|workshop)/);
  expect((await fetch(`${url}/lab`)).status).toBe(404);
  // The double-click panel's unprotected route is not the lab's.
  const guest = await newGuest(url);
  expect((await guest.post("/api/lab/trpc/order.create", { json: sampleOrder() }, "key")).status).toBe(200);

  const demo = await launch({}, { command: ["npm", "run", "-s", "demo"], cwd }).ended;
  expect(demo).toMatchObject({ code: 1, stderr: "`demo` needs the lab, which is deleted.\n" });
}, 600_000);
