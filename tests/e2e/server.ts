import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildIfMissing, startProcess } from "../support/process";

/** The production build on a free port and an empty embedded database. */
export async function startServer(settings = {}) {
  buildIfMissing();
  const DATA_DIR = mkdtempSync(join(tmpdir(), "order-once-"));
  const { url, stop } = await startProcess({ DATA_DIR, ...settings });
  return { url, stop: () => stop().then(() => rmSync(DATA_DIR, { recursive: true, force: true })) };
}
