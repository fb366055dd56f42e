import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../../src/server/root";

const COPIED = [
  ".config",
  "next.config.js",
  "package.json",
  "prisma",
  "public",
  "src",
  "tests/learn/answers",
  "tests/learn/verify.ts",
  "tsconfig.json",
  "workshop",
];

/** A copy of the project in a new folder under `parent`, with nobody's work in it. It shares node_modules. */
export function cloneProject(parent, { withPrismaClient = true, prefix = "clone-" } = {}) {
  mkdirSync(parent, { recursive: true });
  const path = mkdtempSync(join(parent, prefix));
  const filter = (file) =>
    !/[\\/]mine[\\/](?!tsconfig)/.test(file.slice(ROOT.length)) &&
    (withPrismaClient || !file.endsWith("generated"));
  for (const name of COPIED) cpSync(join(ROOT, name), join(path, name), { recursive: true, filter });
  symlinkSync(join(ROOT, "node_modules"), join(path, "node_modules"), "junction");
  return {
    path,
    read: (file) => readFileSync(join(path, file), "utf8"),
    write: (file, text) => writeFileSync(join(path, file), text),
    remove: () => rmSync(path, { recursive: true, force: true }),
  };
}
