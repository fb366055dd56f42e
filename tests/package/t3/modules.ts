// Copied into the project and run by its Vitest, for the snippets that no route reaches.
import { randomUUID } from "node:crypto";
import { metrics, trace } from "@opentelemetry/api";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { once } from "@order-once/idempotency";
import { assertOnce } from "@order-once/idempotency/testing";
import { sql } from "drizzle-orm";
import { expect, test, vi } from "vitest";
import { announce, boss, startJobs } from "~/server/announce";
import { db, store } from "~/server/db";
import * as drizzle from "~/server/drizzle";
import { importPost } from "~/server/import-post";
import * as pooled from "~/server/pool";
import { onOutcome } from "~/server/telemetry";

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
    count: () => boss.getQueueSize("announce"),
  });
  expect(await boss.fetch("announce")).toMatchObject([
    { data: { postId: 7, key: expect.stringMatching(/^[\da-f]{64}$/) } },
  ]);
  expect(log.mock.calls).toEqual([["Post 7 will be announced."]]);
  await boss.stop({ graceful: false });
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
