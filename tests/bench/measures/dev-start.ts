import { ok } from "node:assert";
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "../../../src/server/root";
import { startProcess } from "../../support/process";
import { median, progress } from "../rounds";
import { temporaryFolder } from "../servers";

const LATER_STARTS = 3;

async function get(url) {
  const response = await fetch(url);
  ok(response.ok, `${url} answered ${response.status}`);
  return response.text();
}

function residentMb(group) {
  const lines = execFileSync("ps", ["-A", "-o", "pgid=,rss="], { encoding: "utf8" }).trim().split("\n");
  const rows = lines.map((line) => line.trim().split(/\s+/).map(Number));
  return Math.round(rows.reduce((sum, [pgid, kib]) => (pgid === group ? sum + kib * 1024 : sum), 0) / 1e6);
}

/** Usable: the checkout page, every script and style that it names, and the API have all answered. */
async function timeStart(DATA_DIR) {
  const startedAt = performance.now();
  const app = await startProcess({ DATA_DIR }, { command: ["npm", "run", "dev"], group: true });
  try {
    const page = await get(app.url);
    ok(page.includes("Place order"));
    const assets = new Set(page.match(/(?<=(?:src|href)=")\/_next\/[^"]+/g));
    await Promise.all([...assets, "/api/health"].map((path) => get(app.url + path)));
    const start = { seconds: (performance.now() - startedAt) / 1000, residentMb: residentMb(app.child.pid) };
    // Next writes its cache once it is idle, as it would be while someone looks at the page.
    await sleep(5000);
    return start;
  } finally {
    await app.stop("SIGINT");
  }
}

/** `npm run dev` with no database and no compiler cache, and then again with both. */
export async function devStart() {
  const data = temporaryFolder();
  rmSync(join(ROOT, ".next", "dev"), { recursive: true, force: true });
  const starts = [];
  while (starts.length <= LATER_STARTS) {
    progress(`npm run dev: start ${starts.length + 1} of ${1 + LATER_STARTS}`);
    starts.push(await timeStart(data));
  }
  const middle = (some) => ({
    seconds: median(some.map(({ seconds }) => seconds)),
    residentMb: median(some.map(({ residentMb }) => residentMb)),
  });
  return { first: middle(starts.slice(0, 1)), later: middle(starts.slice(1)) };
}
