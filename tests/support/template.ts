// Making an embedded database takes seconds, and copying one does not. So a run makes one, and each file copies it.
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openDatabase } from "../../src/server/database/open";

/** Vitest's global set-up. It returns the teardown. */
export async function setup() {
  if (process.env.TEST_DATABASE_URL) return;
  const folder = (process.env.TEST_DATA_FOLDER = mkdtempSync(join(tmpdir(), "order-once-")));
  await (await openDatabase({ dataDir: join(folder, "template") })).stop();
  return () => rmSync(folder, { recursive: true, force: true });
}

/** A data folder with a migrated, unused database in it. Outside such a run there is none. */
export function copyTemplate(destination) {
  const folder = process.env.TEST_DATA_FOLDER;
  if (!folder) return undefined;
  const copy = destination ?? mkdtempSync(join(folder, "copy-"));
  cpSync(join(folder, "template"), copy, { recursive: true });
  return copy;
}
