// Making an embedded database takes seconds, and copying one does not. So a run makes one, and each file copies it.
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openDatabase } from "../../src/server/database/open";
import { createDatabase } from "./postgres";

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

/** A migrated, unused database: on the server at TEST_DATABASE_URL, or else embedded. */
export async function openUnusedDatabase() {
  const url = process.env.TEST_DATABASE_URL && (await createDatabase(process.env.TEST_DATABASE_URL));
  return { ...(await openDatabase({ url, dataDir: copyTemplate() })), url };
}
