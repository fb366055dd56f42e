// The embedded database on a small disk of its own.
import { statfsSync } from "node:fs";
import { expect, test } from "vitest";
import { openDatabase } from "../../src/server/database/open";
import { newGuest } from "../support/guest";
import { launch, START, startProcess } from "../support/process";
import { dataFolder, emptyFolder } from "./data-folder";
import { newNamespace } from "./namespace";

/** Far more than it takes to reach the end of a page, or of the log. */
const MAX_ORDERS = 500;

async function smallDisk(contents) {
  const [DATA_DIR, mounts] = [emptyFolder(), await newNamespace("mount")];
  mounts.run(`mount -t tmpfs -o size=100m small "${DATA_DIR}"; cp -r "${contents}/." "${DATA_DIR}"`);
  const app = [{ DATA_DIR }, { command: mounts.enter(START) }];
  return {
    start: () => startProcess(...app),
    failToStart: () => launch(...app).ended,
    fill({ leaving = 0 } = {}) {
      const { bavail, bsize } = statfsSync(`/proc/${mounts.pid}/root${DATA_DIR}`);
      mounts.run(`head -c ${bavail * bsize - leaving} /dev/zero > "${DATA_DIR}/filler"`);
    },
    remove: (name) => mounts.run(`rm "${DATA_DIR}/${name}"`),
  };
}

/** Returns the answers of the orders that were placed. Each one's key is its index. */
async function orderUntilOneFails(guest) {
  const placed = [];
  while (placed.length < MAX_ORDERS) {
    const answer = await guest.order(String(placed.length)).catch(() => undefined);
    if (answer?.status !== 201) return placed;
    placed.push(answer);
  }
  throw new Error("No order failed.");
}

test("while orders fail on a full disk, health says so, and both recover when there is room", async () => {
  const disk = await smallDisk(dataFolder());
  const guest = await newGuest((await disk.start()).url);
  disk.fill();

  const placed = await orderUntilOneFails(guest);
  expect(await guest.get("/api/health")).toMatchObject({
    status: 503,
    body: { detail: "The database's disk is full." },
  });

  disk.remove("filler");
  expect((await guest.get("/api/health")).status).toBe(200);
  expect(await guest.order(String(placed.length))).toMatchObject({ status: 201, replayed: false });
});

test("with no room for the next log segment, the app exits with the cause, and a restart has every order", async () => {
  const contents = dataFolder();
  // The first start makes the queues' tables. The log is then padded to 600 kB short of its segment's end.
  await (await startProcess({ DATA_DIR: contents })).stop();
  const { pool, stop } = await openDatabase({ dataDir: contents });
  await pool.query(`
    SELECT pg_logical_emit_message(true, 'padding', repeat('x', greatest(0, 16 * 2 ^ 20 - 600000 - file_offset)::int))
    FROM pg_walfile_name_offset(pg_current_wal_insert_lsn())`);
  await stop();
  const disk = await smallDisk(contents);
  const before = await disk.start();
  const guest = await newGuest(before.url);
  // A start this near the end makes the next segment in advance. An app that had run all the way would not have it.
  disk.remove("pglite/pg_wal/000000010000000000000002");
  // Room for the tables to grow, but not for a segment of 16 MB.
  disk.fill({ leaving: 4_000_000 });

  const placed = await orderUntilOneFails(guest);
  expect(await before.ended).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(
      /^The embedded database in .* has stopped: .*pg_wal.*No space left on device\.\n$/,
    ),
  });

  disk.remove("filler");
  const after = guest.at(await disk.start());
  expect(placed.length).toBeGreaterThan(0);
  for (const [key, { text }] of placed.entries()) {
    expect(await after.order(String(key))).toMatchObject({ text, replayed: true });
  }
  expect((await after.order(String(placed.length))).status).toBe(201);
});

test("a first start on a full disk gives the cause in one line, and the next one works", async () => {
  const disk = await smallDisk(emptyFolder());
  disk.fill({ leaving: 4_000_000 });

  expect(await disk.failToStart()).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^.*No space.*\n$/),
  });

  disk.remove("filler");
  expect((await (await newGuest((await disk.start()).url)).order()).status).toBe(201);
});
