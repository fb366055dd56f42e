import { afterAll, beforeEach, expect, test } from "vitest";
import { startTestApp } from "../support/app";
import { newGuest, read, sampleOrder } from "../support/guest";
import { gate, rowsOf, serveInstance } from "../support/instance";

const app = await startTestApp();
afterAll(app.stop);

let guest;
beforeEach(async () => void (guest = await newGuest(app.url)));

const cancel = (input = sampleOrder(), { url } = app) =>
  fetch(`${url}/api/orders`, {
    method: "POST",
    headers: { ...guest.headers, "Idempotency-Key": "key", "Idempotency-Cancel": "true" },
    body: JSON.stringify(input),
  }).then(read);

test("cancelling a free key stores a 412, which a late attempt gets through either API", async () => {
  const cancelled = await cancel();
  expect(cancelled).toMatchObject({ status: 412, body: { kind: "rejection", reason: "cancelled" } });

  expect(await guest.order("key")).toMatchObject({ status: 412, text: cancelled.text, replayed: true });
  const late = await guest.post("/api/trpc/order.create", { json: sampleOrder() }, "key");
  expect(late.body.error.json.data.idempotency.details).toEqual({ reason: "cancelled" });
  expect(await rowsOf(app, guest)).toEqual({ orders: 0, keys: 1 });
});

test("cancelling an order that is under way waits, and replays it", async () => {
  const slow = gate();
  const instance = await serveInstance(app, { beforeCommit: slow.pass });
  const ordering = guest.at(instance).order("key");
  await slow.reached;
  const cancelling = cancel(sampleOrder(), instance);
  await expect.poll(() => instance.requests.length).toBe(2);
  slow.open();

  expect(await cancelling).toMatchObject({ status: 201, text: (await ordering).text, replayed: true });
  expect(await rowsOf(app, guest)).toEqual({ orders: 1, keys: 1 });
});

test("cancelling with other input is refused, with a link to why, as is any refusal", async () => {
  await guest.order("key");
  const reused = await cancel(sampleOrder({ expectedTotalCents: 1 }));
  const missing = await guest.post("/api/trpc/order.create", { json: sampleOrder() });

  expect([reused.status, reused.headers.get("Link")]).toEqual([
    422,
    expect.stringContaining('</refusals#key-reused>; rel="describedby"'),
  ]);
  expect(missing.headers.get("Link")).toContain("</refusals#key-missing>");
});
