import { afterAll, expect, test } from "vitest";
import { startTestApp } from "../support/app";
import { newGuest, sampleOrder } from "../support/guest";

const app = await startTestApp();
afterAll(app.stop);

test.each([
  ["protected", "/api/trpc", 1],
  ["unprotected", "/api/lab/trpc", 2],
])("a double click, %s, at %s leaves %i of each: orders, charges, receipts", async (_, endpoint, count) => {
  const guest = await newGuest(app.url);
  const click = () => guest.post(`${endpoint}/order.create`, { json: sampleOrder() }, "one-key");
  const attempts = await Promise.all([click(), click()]);

  expect(attempts.map(({ status }) => status)).toEqual([200, 200]);
  const tally = async () =>
    (await guest.get('/api/lab/trpc/tally?input={"json":{"after":0}}')).body.result.data.json;
  await expect.poll(tally).toMatchObject({ orders: count, charges: count, receipts: count, busy: false });
});

test("50 simultaneous duplicates leave one order, and all get the same answer", async () => {
  const guest = await newGuest(app.url);
  const attempts = await Promise.all(Array.from({ length: 50 }, () => guest.order("one-key")));

  expect(new Set(attempts.map(({ status, text }) => `${status} ${text}`)).size).toBe(1);
  expect(attempts[0].status).toBe(201);
  expect(attempts.filter(({ replayed }) => replayed)).toHaveLength(49);
  expect(await app.db.order.count({ where: { guestId: guest.id } })).toBe(1);
});
