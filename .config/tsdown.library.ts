import { resolve } from "node:path";
import { defineConfig } from "tsdown";

const outDir = resolve("dist/library");

/**
 * Builds src/idempotency into dist/library. That folder is the whole of the package @order-once/idempotency,
 * and the `order-once/*` paths point into it too.
 */
export default defineConfig({
  cwd: resolve("src/idempotency"),
  entry: ["index.ts", "*/index.ts"],
  outDir,
  // One file out for each file in, since "use client" applies to a whole file.
  unbundle: true,
  root: ".",
  // Fails the build on an import that the library's package.json does not declare.
  deps: { onlyBundle: [] },
  copy: [{ from: ["package.json", "README.md", "LICENSE"], to: outDir }],
  dts: true,
  fixedExtension: false,
  logLevel: "error",
});
