import { afterAll, expect, test } from "vitest";
import { newGuest } from "../support/guest";
import { createDatabase } from "../support/postgres";
import { startProcess } from "../support/process";
import { startCluster } from "./cluster";
import { kill, restartPostgres, silenceDatabase, untilPaid } from "./faults";

// One process, so that no other can do the work for it.
const cluster = await startCluster(1);
afterAll(cluster.stop);
const [node] = cluster.nodes;

const chargesOf = async (id) => (await cluster.charges()).filter((charge) => charge.order_id === id);
const mailFor = (id) => cluster.mail().filter(({ messageId }) => messageId.includes(id));

/** Places an order, and returns once the fault has struck it. The shopper never comes back. */
async function orderUnder(fault) {
  const striking = cluster.trap(fault);
  await (await newGuest(node.process.url)).order().catch(() => {});
  return striking;
}

test("processes that start at once on an empty database all come up, and know the same guests", async (t) => {
  const DATABASE_URL = await createDatabase(cluster.postgres.url);
  const apps = await Promise.all([1, 2, 3].map(() => startProcess({ DATABASE_URL })));
  t.onTestFinished(() => Promise.all(apps.map((app) => app.stop())));

  const guest = await newGuest(apps[0].url);
  const answers = await Promise.all(apps.map((app) => guest.at(app).order("one-key")));
  expect(answers).toMatchObject(Array(3).fill({ status: 201, text: answers[0].text }));
});

test("kill after the claim, restart, retry: one order at once (express-idempotency#32)", async () => {
  const guest = await newGuest(node.process.url);
  const striking = cluster.trap(kill("claimed"));
  await expect(guest.order("one-key")).rejects.toThrow("fetch failed");
  await striking;
  await node.start();

  const retry = await guest.at(node.process).order("one-key");

  expect(retry).toMatchObject({ status: 201, replayed: false });
  const orders = await cluster.rows(`SELECT id FROM "Order" WHERE "guestId" = $1`, [guest.id]);
  expect(orders).toEqual([{ id: retry.body.id }]);
  await expect.poll(() => mailFor(retry.body.id)).toHaveLength(1);
});

test("a worker killed after the charge has its job taken up: one charge, one receipt", async () => {
  const scene = await orderUnder(kill("charged"));
  const killedAt = Date.now();
  expect(await chargesOf(scene.orderId)).toHaveLength(1);
  await node.start();

  await untilPaid(scene);
  console.log(`Paid ${Math.round((Date.now() - killedAt) / 1000)} s after the kill.`);
  await expect.poll(() => mailFor(scene.orderId)).toHaveLength(1);
  expect(await chargesOf(scene.orderId)).toHaveLength(1);
});

test("workers outlive a database that goes down between the charge and its record", async () => {
  const scene = await orderUnder(restartPostgres("charged"));
  await expect.poll(() => node.process.printed.stdout).toContain('"event":"job-error"');
  await cluster.postgres.up();

  await untilPaid(scene);
  await expect.poll(() => mailFor(scene.orderId)).toHaveLength(1);
  expect(await chargesOf(scene.orderId)).toHaveLength(1);
});

test("jobs resume after the database's address has gone silent with its sockets open (node-postgres#2973)", async () => {
  const health = async () => (await fetch(`${node.process.url}/api/health`)).status;
  const scene = await orderUnder(silenceDatabase("charged"));
  expect(await health()).toBe(503);
  node.database.acceptNewConnections();
  const mendedAt = Date.now();

  await untilPaid(scene);
  console.log(`Paid ${Math.round((Date.now() - mendedAt) / 1000)} s after the address worked again.`);
  await expect.poll(() => mailFor(scene.orderId)).toHaveLength(1);
  expect(await chargesOf(scene.orderId)).toHaveLength(1);
  await expect.poll(health).toBe(200);
});
