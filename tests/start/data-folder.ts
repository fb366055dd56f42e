import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { killAll } from "../support/process";
import { copyTemplate } from "../support/template";

/** An empty folder for one test. When that ends, so do its processes, and then the folder goes. */
export function emptyFolder() {
  const folder = mkdtempSync(join(tmpdir(), "order once "));
  onTestFinished(async () => {
    await killAll();
    rmSync(folder, { recursive: true, force: true });
  });
  return folder;
}

/** The same, with an unused database in it, which starts several times sooner than a new one. */
export function dataFolder() {
  const folder = emptyFolder();
  copyTemplate(folder);
  return folder;
}
