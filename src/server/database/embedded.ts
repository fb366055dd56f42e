import { existsSync } from "node:fs";
import { access, constants, mkdir, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { PGlite } from "@electric-sql/pglite";
import { PGLiteSocketServer } from "@electric-sql/pglite-socket";
import { StartError } from "../start-error";
import { lockFolder } from "./folder-lock";

export interface Embedded {
  url: string;
  stop: () => Promise<void>;
}

/** PostgreSQL inside this process, on a loopback port. With no folder it keeps nothing. */
export async function startEmbedded(dataDir: string | undefined): Promise<Embedded> {
  const folder = dataDir === undefined ? undefined : await takeFolder(dataDir);
  // V8's optimising compiler would spend seconds on PostgreSQL's WebAssembly at each start, to speed it up by a fifth.
  setFlagsFromString("--liftoff-only");
  const db = await (folder ? openOnDisk(folder) : PGlite.create());
  // The pool has one connection, but when it replaces that, the new one can arrive before the old one has closed.
  const server = new PGLiteSocketServer({ db, host: "127.0.0.1", port: 0, maxConnections: 2 });
  await server.start();
  return {
    url: `postgresql://postgres@${server.getServerConn()}/postgres`,
    async stop() {
      await server.stop();
      await db.close();
      await folder?.unlock();
    },
  };
}

export async function deleteEmbedded(dataDir: string): Promise<void> {
  const folder = await takeFolder(dataDir);
  await markUnfinished(folder);
  await rm(folder.files, { recursive: true, force: true });
  await folder.unlock();
}

interface Folder {
  files: string;
  /** Exists while the files are being made or deleted, so that a kill halfway is mended at the next start. */
  unfinished: string;
  unlock: () => unknown;
}

async function takeFolder(dataDir: string): Promise<Folder> {
  const path = resolve(dataDir);
  try {
    await mkdir(path, { recursive: true });
    await access(path, constants.W_OK);
  } catch (error) {
    throw new StartError(
      `Cannot write to the data folder ${path} (${(error as NodeJS.ErrnoException).code}). Set DATA_DIR.`,
    );
  }
  return {
    files: join(path, "pglite"),
    unfinished: join(path, "pglite.unfinished"),
    unlock: await lockFolder(path),
  };
}

const markUnfinished = (folder: Folder): Promise<void> => writeFile(folder.unfinished, "");

async function openOnDisk(folder: Folder): Promise<PGlite> {
  if (existsSync(folder.unfinished)) await rm(folder.files, { recursive: true, force: true });
  if (!existsSync(folder.files)) await markUnfinished(folder);
  const db = await PGlite.create(folder.files);
  await rm(folder.unfinished, { force: true });
  return db;
}
