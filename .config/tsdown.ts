import { defineConfig } from "tsdown";

const shared = { cwd: process.cwd(), fixedExtension: false, logLevel: "error" } as const;
const library = (name: string): [string, string] => [name, `src/idempotency/${name}/index.ts`];

export default defineConfig([
  {
    ...shared,
    entry: { "cli/main": "src/cli/main.ts", "lab/command": "src/lab/command.ts" },
    outDir: "dist/app",
    dts: false,
  },
  {
    ...shared,
    entry: Object.fromEntries(["trpc", "prisma", "client", "react"].map(library)),
    outDir: "dist/library",
    dts: true,
  },
]);
