import pg from "pg";
import { startSimulator } from "../../src/shop/payments/simulator/simulator";
import { startMailServer } from "../support/mail-server";
import { createDatabase, query, startPostgres } from "../support/postgres";
import { killAll, startProcess } from "../support/process";
import { startProviderProxy } from "../support/provider";
import { startDatabaseProxy } from "./database-proxy";
import { WEBHOOK_SECRET, webhookSender } from "./webhooks";

/**
 * Unmodified app processes that start at once on an empty database, with a provider and a mail server.
 * Without `webhooks`, only a job can settle a payment.
 */
export async function startCluster(size, { webhooks = false } = {}) {
  const postgres = await startPostgres();
  const shopUrl = await createDatabase(postgres.url);
  // The provider's ledger is in another database, which the shop is never told of.
  const ledger = new pg.Pool({ connectionString: postgres.url, max: 4 }).on("error", () => {});
  const sender = webhookSender(() => nodes);
  const simulator = await startSimulator(ledger, webhooks ? sender.endpoint : undefined);

  let armed;
  async function passing(point, node, orderId) {
    if (armed?.fault.at !== point || armed.skip-- > 0) return;
    const { fault, resolve } = armed;
    armed = undefined;
    const scene = { node, orderId, cluster };
    await fault.strike?.(scene);
    resolve(scene);
    if (fault.cuts) throw new Error(`Cut at "${point}"`);
  }

  const starting = Array.from({ length: size }, () => startNode(shopUrl, simulator, passing));
  const nodes = await Promise.all(starting).catch(async (error) => {
    await Promise.all([killAll(), postgres.stop()]);
    throw error;
  });
  const cluster = {
    postgres,
    nodes,
    webhooks: sender,
    rows: async (sql, values) => (await query(shopUrl, sql, values)).rows,
    charges: async () => (await query(postgres.url, "SELECT * FROM simulator.charges")).rows,
    mail: () => nodes.flatMap(({ mail }) => mail.messages),
    /** Lets `skip` passes of the fault's point go by, and strikes the process that makes the next one. */
    trap: (fault, skip = 0) => new Promise((resolve) => (armed = { fault, skip, resolve })),
    async stop() {
      await Promise.all(nodes.map((node) => node.stop()));
      await simulator.stop();
      await ledger.end();
      await postgres.stop();
    },
  };
  return cluster;
}

/** One process, behind proxies of its own, so that a fault knows whom to strike. */
async function startNode(shopUrl, simulator, passing) {
  const at = (point, orderId) => passing(point, node, orderId);
  const database = await startDatabaseProxy(shopUrl, at);
  const mail = await startMailServer({ onRecipient: () => at("mailing"), onMessage: () => at("mailed") });
  const provider = await startProviderProxy(
    () => simulator.url,
    async (forward, { orderId }) => {
      await at("charging", orderId);
      const answer = await forward();
      if (answer.ok) await at("charged", orderId);
      return answer;
    },
  );

  const node = {
    mail,
    database,
    /** Unset from a kill until the restart, since the port is then no longer ours. */
    process: undefined,
    /** Aborting it closes the sockets of the shoppers who are waiting for this process. */
    shoppers: new AbortController(),
    async start() {
      const env = { DATABASE_URL: database.url, STRIPE_API_URL: provider.url, SMTP_URL: mail.url };
      node.process = await startProcess({ ...env, STRIPE_WEBHOOK_SECRET: WEBHOOK_SECRET });
    },
    async kill() {
      const { process } = node;
      node.process = undefined;
      await process?.stop("SIGKILL");
    },
    hangUp() {
      node.shoppers.abort();
      node.shoppers = new AbortController();
    },
    async stop() {
      await node.kill();
      for (const server of [database, mail, provider]) server.stop();
    },
  };
  await node.start();
  return node;
}
