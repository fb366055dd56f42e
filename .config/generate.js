// Importing this file generates the Prisma client, if it is missing or older than the schema.
// Next, the test runners and the commands all import it first, so nobody has to remember `prisma generate`.
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");
const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt("src/server/generated/client.ts") < changedAt("prisma/schema.prisma")) {
  execFileSync(process.execPath, ["node_modules/prisma/build/index.js", "generate"], {
    cwd: root,
    // Keeps Prisma from looking for a newer version of itself.
    env: { ...process.env, CHECKPOINT_DISABLE: "1" },
    // Stdout may be a command's JSON. If Prisma fails, the error that is thrown has its output.
    stdio: "pipe",
    encoding: "utf8",
  });
}
