// `npx tsx tests/e2e/lab-room.ts 30`: that many people press "Run all" at once, while a shopper keeps ordering.
// It starts the production build on the embedded database, and exits with 1 if anyone was disturbed.
import { loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { newGuest } from "../support/guest";
import { cellText, MATRIX, runRow } from "../support/lab";
import { startServer } from "./server";

const people = z.coerce.number().int().min(1).max(50).default(30).parse(process.argv[2]);
const seconds = (since) => Number(((performance.now() - since) / 1000).toFixed(2));
const spread = (values) => {
  const sorted = values.toSorted((a, b) => a - b);
  return { median: sorted[sorted.length >> 1], slowest: sorted.at(-1) };
};

async function room(url, size) {
  const [disturbed, rows, storms, orders] = [[], [], [], []];
  async function runAll() {
    for (const [scenario, expected] of Object.entries(MATRIX)) {
      const asked = performance.now();
      const cells = (await runRow(url, scenario)).map(cellText);
      (scenario === "storm" ? storms : rows).push(seconds(asked));
      disturbed.push(...cells.filter((text, column) => text !== expected[column]));
    }
  }

  let over = false;
  async function shop(guest) {
    while (!over) {
      const asked = performance.now();
      const { status } = await guest.order();
      orders.push(seconds(asked));
      if (status !== 201) disturbed.push(`The shopper was answered ${status}.`);
      await sleep(1000);
    }
  }

  const shopping = shop(await newGuest(url));
  const start = performance.now();
  await Promise.all(Array.from({ length: size }, runAll)).finally(() => (over = true));
  const all = seconds(start);
  await shopping;
  if (disturbed.length > 0) process.exitCode = 1;
  const times = { all, stormRow: spread(storms), otherRow: spread(rows), shopperOrder: spread(orders) };
  console.log({ people: size, disturbed, seconds: times, load: loadavg() });
}

const server = await startServer();
try {
  for (const size of new Set([1, people])) await room(server.url, size);
} finally {
  await server.stop();
}
