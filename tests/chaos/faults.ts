import { expect } from "vitest";

// A fault strikes while traffic is held `at` a point. That traffic then goes on, unless the fault `cuts` it.
// `recover` puts the cluster back, and is given a promise that every shopper of the round has an answer.

export const kill = (at) => ({
  at,
  cuts: true,
  strike: ({ node }) => node.kill(),
  recover: ({ node }) => node.start(),
});

const freeze = (at, until) => ({
  at,
  strike: ({ node }) => node.process.signal("SIGSTOP"),
  async recover(scene, answered) {
    await until(scene, answered);
    scene.node.process.signal("SIGCONT");
  },
});

export const restartPostgres = (at) => ({
  at,
  strike: ({ cluster }) => cluster.postgres.down(),
  recover: ({ cluster }) => cluster.postgres.up(),
});

export const silenceDatabase = (at) => ({
  at,
  strike: ({ node }) => node.database.goSilent(),
  recover: ({ node }) => node.database.acceptNewConnections(),
});

const cut = (at) => ({ at, cuts: true });
const hangUp = (at) => ({ at, strike: ({ node }) => node.hangUp() });

export function untilPaid({ cluster, orderId }) {
  const status = () => cluster.rows(`SELECT status FROM "Order" WHERE id = $1`, [orderId]);
  return expect.poll(status).toEqual([{ status: "paid" }]);
}

/** Each fault, with the number of rounds that it gets. */
export const FAULTS = [
  { name: "SIGKILL after the claim", rounds: 2, ...kill("claimed") },
  { name: "SIGKILL before the commit", rounds: 1, ...kill("committing") },
  { name: "SIGKILL after the commit", rounds: 2, ...kill("committed") },
  { name: "SIGKILL before the charge", rounds: 1, ...kill("charging") },
  { name: "SIGKILL after the charge, before it is recorded", rounds: 2, ...kill("charged") },
  { name: "SIGKILL before the receipt is sent", rounds: 1, ...kill("mailing") },
  { name: "SIGKILL after the receipt, before it is recorded", rounds: 1, ...kill("mailed") },
  // Each stays frozen until the other process has done its work, and then wakes up believing that it still has to.
  { name: "SIGSTOP while holding a key", rounds: 1, ...freeze("claimed", (_, answered) => answered) },
  { name: "SIGSTOP after the charge", rounds: 1, ...freeze("charged", untilPaid) },
  { name: "Shoppers' sockets cut before the commit", rounds: 3, ...hangUp("committing") },
  { name: "Shoppers' sockets cut after the commit", rounds: 3, ...hangUp("committed") },
  { name: "Database socket cut before the commit", rounds: 3, ...cut("committing") },
  { name: "Database socket cut after the commit", rounds: 3, ...cut("committed") },
  { name: "Provider's answer dropped", rounds: 4, ...cut("charged") },
  { name: "Database's address silent before a commit", rounds: 1, ...silenceDatabase("committing") },
  { name: "PostgreSQL crashed before a commit", rounds: 1, ...restartPostgres("committing") },
  { name: "PostgreSQL crashed after a commit", rounds: 1, ...restartPostgres("committed") },
];
