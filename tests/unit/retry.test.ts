import { createTRPCClient } from "@trpc/client";
import { expect, test } from "vitest";
import { idempotencyLink } from "../../src/idempotency/client";
import { retryDelayMs } from "../../src/idempotency/client/retry";
import { httpError, LOST } from "../support/browser-tab";

test("the delay doubles, is jittered, and runs out", () => {
  const delays = (random) => [0, 1, 2, 3, 4, 5].map((retries) => retryDelayMs(LOST, retries, 0, random));
  expect(delays(0)).toEqual([200, 400, 800, 1600, 3200, undefined]);
  expect(delays(1)).toEqual([400, 800, 1600, 3200, 6400, undefined]);
});

test("a refusal's delay is read from its body", () => {
  expect(retryDelayMs(httpError(503, { kind: "refusal", retryAfterSeconds: 2 }), 0, 0, 0)).toBe(2200);
});

test.each([
  ["3", 3200],
  ["Thu, 01 Jan 1970 00:00:07 GMT", 7200],
  ["soon", 200],
  ["3600", undefined],
])("a gateway's HTML page with Retry-After: %s waits %s ms", async (after, delayMs) => {
  const fetch = async () => new Response("<h1>Busy</h1>", { status: 503, headers: { "Retry-After": after } });
  const client = createTRPCClient({ links: [idempotencyLink({ url: "/", fetch })] });
  const error = await client.order.mutate({}, { context: { idempotencyKey: "key" } }).catch((error) => error);
  expect(retryDelayMs(error, 0, 0, 0)).toBe(delayMs);
});
