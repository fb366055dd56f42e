// Copied into the project and run by its Vitest, for the snippets that no route reaches.
import { randomUUID } from "node:crypto";
import { metrics, trace } from "@opentelemetry/api";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { once } from "@order-once/idempotency";
import { assertOnce } from "@order-once/idempotency/testing";
import { sql } from "drizzle-orm";
import Stripe from "stripe";
import { expect, test, vi } from "vitest";
import { announce, boss, startJobs } from "~/server/announce";
import { tenantProcedure } from "~/server/api/tenant";
import { createTRPCRouter } from "~/server/api/trpc";
import { db, store } from "~/server/db";
import * as drizzle from "~/server/drizzle";
import { erase } from "~/server/erase";
import { importPost } from "~/server/import-post";
import { payInvoice } from "~/server/invoice";
import * as pooled from "~/server/pool";
import { onOutcome } from "~/server/telemetry";

vi.mock("~/server/auth", () => ({}));

const scope = "modules";

test("the README's function", async () => {
  const { id } = await db.user.create({ data: {} });
  const first = await importPost(id, "key", "Hello");
  expect([first.replayed, await importPost(id, "key", "Hello")]).toEqual([
    false,
    { ...first, replayed: true },
  ]);
});

test("a job is enqueued once, with a key of its own, and announced once", async () => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  await startJobs();
  await assertOnce({
    call: (key) => once({ store, scope, key }, () => announce(7)),
    count: async () => (await db.$queryRaw`SELECT id FROM pgboss.job`).length,
  });
  expect(await boss.fetch("announce")).toMatchObject([
    { data: { postId: 7, key: expect.stringMatching(/^[\da-f]{64}$/) } },
  ]);
  expect(log.mock.calls).toEqual([["Post 7 will be announced."]]);
  await boss.stop({ graceful: false });
});

test("a step creates one payment intent through Stripe's SDK, though the work fails after it", async () => {
  const { hostname: host, port } = new URL(process.env.SIMULATOR_URL);
  const stripe = new Stripe("sk_test_simulator", { host, port, protocol: "http" });
  const requests = vi.fn();
  stripe.on("request", requests);
  const pay = (after) =>
    once({ store, scope, key: "pay" }, () => payInvoice(stripe, 500, "pm_card_visa").then(after));

  await expect(pay(() => JSON.parse("{"))).rejects.toThrow();
  const [{ value }] = await Promise.all([pay(), pay()]);
  expect(await db.invoice.findMany({ where: { id: { startsWith: "pi_" } } })).toEqual([value]);
  expect(requests.mock.calls).toMatchObject([[{ idempotency_key: expect.stringMatching(/^[\da-f]{64}$/) }]]);
});

test("each tenant has its setting in the key's transaction, and keys of its own", async () => {
  const read = ({ ctx }) => ctx.db.$queryRaw`SELECT current_setting('app.tenant') AS tenant`;
  const router = createTRPCRouter({ read: tenantProcedure.mutation(read) });
  const context = { db, session: { user: { id: "user" } }, idempotency: { key: "key" } };
  for (const tenant of ["a.example", "b.example"]) {
    const caller = router.createCaller({ ...context, headers: new Headers({ Host: tenant }) });
    expect(await caller.read()).toEqual([{ tenant }]);
  }
});

test("erased data stays erased after a late retry", async () => {
  const { id } = await db.user.create({ data: {} });
  await importPost(id, "key", "Ada");
  await erase(id);
  await expect(importPost(id, "key", "Ada")).rejects.toMatchObject({ status: 422 });
  expect(JSON.stringify(await store.lookUp({ scope: id, key: "key" }))).not.toContain("Ada");
  expect(await db.post.count({ where: { createdById: id } })).toBe(0);
});

const INSERT = `INSERT INTO "Invoice" (id) VALUES (gen_random_uuid())`;

test.each([
  ["Prisma", store, () => db.invoice.create({ data: { id: randomUUID() } })],
  ["Drizzle", drizzle.store, () => drizzle.db.execute(sql.raw(INSERT))],
  ["node-postgres behind pgbouncer", pooled.store, () => pooled.pool.query(INSERT)],
])("the imported client of %s writes once", (_, store, write) =>
  assertOnce({
    call: (key) => once({ store, scope, key }, async () => void (await write())),
    count: () => db.invoice.count(),
  }),
);

test("an outcome reaches the active span and a counter", async () => {
  const reader = new (class extends MetricReader {})();
  metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));
  new NodeTracerProvider().register();
  const traced = (input) =>
    trace.getTracer("test").startActiveSpan("request", async (span) => {
      await once({ store, scope, key: "traced", input, onOutcome }, () => 1).catch(() => {});
      return span.attributes;
    });

  expect([await traced(1), await traced(1), await traced(2)]).toEqual([
    { "idempotency.key": "traced", "idempotency.outcome": "executed" },
    { "idempotency.key": "traced", "idempotency.outcome": "replayed" },
    { "idempotency.key": "traced", "idempotency.outcome": "refused", "idempotency.reason": "key-reused" },
  ]);
  const [counter] = (await reader.collect()).resourceMetrics.scopeMetrics[0].metrics;
  expect(counter.dataPoints.map(({ value }) => value)).toEqual([1, 1, 1]);
});
