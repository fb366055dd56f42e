import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { killAll } from "../support/process";

/** An empty folder for one test. When that ends, so do its processes, and then the folder goes. */
export function dataFolder() {
  const folder = mkdtempSync(join(tmpdir(), "order once "));
  onTestFinished(async () => {
    await killAll();
    rmSync(folder, { recursive: true, force: true });
  });
  return folder;
}
