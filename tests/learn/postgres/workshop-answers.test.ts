// "Passed" must mean that it works: every answer that the checks accept runs here on two real processes.
// Step 1 is left out, since its Map is meant to fail on two.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { createTRPCClient, httpLink } from "@trpc/client";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openDatabase } from "../../../src/server/database/open";
import { serveOnLoopback } from "../../../src/server/http/loopback";
import { solutionFile } from "../../../src/workshop/runner/mine";
import { readAnswers } from "../answers/verify";
import { locate, read, readSteps } from "../../../src/workshop/texts";
import { right, textOf } from "../answers/answer";
import { createDatabase } from "../../support/postgres";
import { launch } from "../../support/process";

const everyAnswer = [];
for (const step of readSteps().slice(1)) {
  for (const answer of [right("is the solution"), ...(await readAnswers(step))]) {
    const text = textOf(answer, read(solutionFile(step)));
    everyAnswer.push({ ...answer, step: step.number, text, name: `test-${randomUUID()}` });
  }
}
const passing = (...steps) => everyAnswer.filter(({ step, fails }) => steps.includes(step) && !fails);
const control = everyAnswer.find(({ that }) => that === "looks before it inserts, inside the transaction");
const used = [...passing(2, 3, 4, 5, 6, 7), control];

let database, provider, servers;
const started = [];
/** The keys that the provider has been sent, by payment. It loses its first answer for each. */
const providerKeys = new Map();

async function startServer() {
  const command = [process.execPath, "--import", "tsx", "tests/learn/support/server.ts"];
  const server = launch({ DATABASE_URL: database.url, PROVIDER_URL: provider.url }, { command });
  started.push(server);
  const failed = server.ended.then(({ stderr }) => Promise.reject(new Error(stderr)));
  await Promise.race([once(server.child.stdout, "data"), failed]);
  return { ...server, url: server.printed.stdout.trim() };
}

beforeAll(async () => {
  for (const { name, text } of used) writeFileSync(locate(`workshop/mine/${name}.ts`), text);
  const url = await createDatabase(process.env.TEST_DATABASE_URL);
  database = { url, ...(await openDatabase({ url })) };
  await database.pool.query("CREATE TABLE jobs (id text)");
  provider = await serveOnLoopback(async (request) => {
    const { paymentId, key } = await request.json();
    const earlier = providerKeys.get(paymentId) ?? [];
    providerKeys.set(paymentId, [...earlier, key]);
    return new Response(null, { status: earlier.length ? 200 : 504 });
  });
  servers = await Promise.all([startServer(), startServer()]);
});

afterAll(async () => {
  for (const { name } of used) rmSync(locate(`workshop/mine/${name}.ts`), { force: true });
  await Promise.all(started.map((server) => server.stop("SIGKILL")));
  await Promise.all([provider?.stop(), database?.stop()]);
});

const MUGS = { mugs: 2, address: "1 Mill Lane" };
const rows = async (sql, ...values) => (await database.pool.query(sql, values)).rows;
const ordersOf = async (guest) =>
  (await rows(`SELECT id FROM "Order" WHERE "guestId" = $1`, guest)).map(({ id }) => id);

/** Each answer is a guest of its own, named after its file, and that name is its key too. */
async function order(server, { name }, { input = MUGS, ...headers } = {}) {
  const response = await fetch(`${server.url}/${name}/order.create`, {
    method: "POST",
    headers: { "Content-Type": "application/json", "Idempotency-Key": name, Guest: name, ...headers },
    body: JSON.stringify(input),
  });
  return { status: response.status, id: (await response.json()).result?.data.id };
}

/** Lets both attempts read all that they like, and holds their writes until both are waiting for a lock. */
async function race(answer) {
  const gate = await database.pool.connect();
  await gate.query(`BEGIN; LOCK TABLE "IdempotencyKey", "Order" IN SHARE MODE`);
  const attempts = Promise.all(servers.map((server) => order(server, answer)));
  const waiting = `SELECT FROM pg_locks JOIN pg_database ON oid = database WHERE datname = current_database() AND NOT granted`;
  try {
    await expect.poll(() => rows(waiting)).toHaveLength(2);
  } finally {
    await gate.query("COMMIT");
    gate.release();
  }
  return attempts;
}

async function expectOneNewOrder(answer, attempts, before = 0) {
  const orders = await ordersOf(answer.name);
  expect(orders).toHaveLength(before + 1);
  const retries = await Promise.all(servers.map((server) => order(server, answer)));
  const heard = [...attempts.filter(({ status }) => status !== 409), ...retries];
  expect(heard).toEqual(heard.map(() => ({ status: 200, id: orders.sort().at(-1) })));
}

test("control: an answer that looks before it inserts orders twice here", async () => {
  await race(control);
  expect(await ordersOf(control.name)).toHaveLength(2);
});

test.each(passing(2, 3, 4, 6))("step $step, $that: a race is one order", async (answer) => {
  await expectOneNewOrder(answer, await race(answer));
});

test.each(passing(4, 6))(
  "step $step, $that: other input is refused, and another guest is served",
  async (answer) => {
    const Guest = `other-${answer.name}`;
    await order(servers[0], answer);
    expect(await order(servers[1], answer, { input: { ...MUGS, mugs: 5 } })).toEqual({ status: 422 });
    expect([(await order(servers[1], answer, { Guest })).id]).toEqual(await ordersOf(Guest));
  },
);

test.each(passing(6))("step $step, $that: a race for an expired key is one new order", async (answer) => {
  await order(servers[0], answer);
  const month = `interval '31 days'`;
  await rows(
    `UPDATE "IdempotencyKey" SET "createdAt" = "createdAt" - ${month}, "expiresAt" = "expiresAt" - ${month} WHERE scope = $1`,
    answer.name,
  );
  await expectOneNewOrder(answer, await race(answer), 1);
});

test("from step 3 on, a retry after kill -9 in the resolver is one order", async () => {
  const doomed = await startServer();
  const answers = passing(3, 4, 6, 7);
  const as = ({ name }) => ({ Guest: `killed-${name}`, "Idempotency-Key": `killed-${name}` });
  const lost = Promise.allSettled(
    answers.map((answer) => order(doomed, answer, { ...as(answer), Hang: "yes" })),
  );
  await expect
    .poll(() => doomed.printed.stdout.match(/hanging/g), { timeout: 50_000 })
    .toHaveLength(answers.length);
  await doomed.stop("SIGKILL");
  await lost;

  for (const answer of answers) {
    const { id } = await order(servers[0], answer, as(answer));
    expect(await ordersOf(as(answer).Guest), answer.that).toEqual([id]);
  }
  expect(providerKeys.size).toBe(0);
}, 150_000);

test.each(passing(5))(
  "step 5, $that: a double click whose answers are lost is one order",
  async ({ name }) => {
    let [sent, stored] = [0, undefined];
    const link = httpLink({
      url: "",
      headers: ({ op }) => ({ Guest: name, "Idempotency-Key": op.context.idempotencyKey }),
      async fetch(_, init) {
        const number = sent++;
        const response = await fetch(`${servers[number % 2].url}/${name}/order.create`, init);
        if (number < 2) throw new TypeError("Failed to fetch");
        return response;
      },
    });
    const { createCheckout } = await import(locate(`workshop/mine/${name}.ts`));
    const checkout = createCheckout({
      client: createTRPCClient({ links: [link] }),
      saved: {
        get: () => stored,
        set: (submission) => (stored = submission),
        clear: () => (stored = undefined),
      },
      sleep: async () => {},
    });
    expect(await Promise.all([checkout.submit(MUGS), checkout.submit(MUGS)])).toEqual(["placed", "placed"]);
    expect(await ordersOf(name)).toHaveLength(1);
  },
);

test.each(passing(7))("step 7, $that: two workers send one key for one payment", async (answer) => {
  const { id: orderId } = await order(servers[0], answer);
  const payments = `SELECT id, status FROM jobs JOIN "Payment" USING (id) WHERE "orderId" = $1`;
  const [{ id }] = await rows(payments, orderId);
  const runJob = async ({ url }) =>
    (await fetch(`${url}/${answer.name}/job`, { method: "POST", body: id })).status;

  expect([await runJob(servers[0]), await runJob(servers[1])]).toEqual([500, 200]);
  const [first, second] = providerKeys.get(id);
  expect([first, second]).toEqual([expect.any(String), first]);
  expect(await rows(payments, orderId)).toEqual([{ id, status: "succeeded" }]);
});
