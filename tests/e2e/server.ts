import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** The production build on a free port and an empty embedded database. With E2E_DEV=1, development mode. */
export async function startServer(settings = {}) {
  const DATA_DIR = mkdtempSync(join(tmpdir(), "order-once-"));
  const args = ["--import", "tsx", "src/cli/main.ts", ...(process.env.E2E_DEV ? ["--dev"] : [])];
  const env = { PATH: process.env.PATH, PORT: "0", DATA_DIR, ...settings };
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(child, "exit");
  const url = await new Promise((resolve, reject) => {
    createInterface(child.stdout).on(
      "line",
      (line) => line.includes("ready at") && resolve(line.split(" ").at(-1)),
    );
    ended.then(() => reject(new Error("The app did not start.")));
  });
  async function stop() {
    child.kill();
    await ended;
    rmSync(DATA_DIR, { recursive: true, force: true });
  }
  return { url, stop };
}
