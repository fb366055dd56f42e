import { defineConfig } from "tsdown";

/** The `order-once` command. It finds the lab's command beside it at run time, so that is an entry of its own. */
export default defineConfig({
  cwd: process.cwd(),
  entry: { "cli/main": "src/cli/main.ts", "lab/command": "src/lab/command.ts" },
  outDir: "dist/app",
  dts: false,
  fixedExtension: false,
  logLevel: "error",
});
