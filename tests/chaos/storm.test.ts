import { expect, onTestFinished, test } from "vitest";
import { check } from "./check";
import { startCluster } from "./cluster";
import { FAULTS } from "./faults";
import { resend, storm } from "./storm";

const seed = process.env.CHAOS_SEED ?? "1";

async function run(path, faults) {
  const cluster = await startCluster(2);
  onTestFinished(cluster.stop);
  const { submissions, struck } = await storm(cluster, { seed, path, faults });
  return { cluster, submissions, struck };
}

function countEach(values) {
  const counts = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

test(`two processes keep every promise through every fault (seed ${seed})`, { timeout: 900_000 }, async () => {
  const { cluster, submissions, struck } = await run("/api/trpc/order.create", FAULTS);
  await resend(cluster, submissions);

  const orders = await cluster.rows(`SELECT status FROM "Order"`);
  const mail = cluster.mail().map(({ messageId }) => messageId);
  const report = {
    struck,
    submissions: submissions.length,
    attemptsByStatus: countEach(submissions.flatMap(({ statuses }) => statuses)),
    orders: countEach(orders.map(({ status }) => status)),
    charges: (await cluster.charges()).length,
    receipts: { distinct: new Set(mail).size, sent: mail.length },
  };
  console.log(JSON.stringify(report, null, 2));

  expect(await check(cluster, submissions)).toEqual({});
  // A shop that turned everyone away would break no rule.
  expect(report.orders.paid).toBeGreaterThan(submissions.length / 2);
  expect(submissions.length).toBeGreaterThanOrEqual(2000);
});

test("the checker fails the unprotected route", async () => {
  const fault = FAULTS.find(({ name }) => name === "Database socket cut after the commit");
  const { cluster, submissions } = await run("/api/lab/trpc/order.create", [{ ...fault, rounds: 1 }]);

  expect(Object.keys(await check(cluster, submissions))).toEqual([
    "An accepted submission has exactly its one order, and a rejected one has none",
    "A key has one final answer",
    "No key is stuck or lost",
  ]);
});
