import { setTimeout as sleep } from "node:timers/promises";
import { beforeEach, expect, test, vi } from "vitest";
import { startWorker } from "../../src/server/worker";

vi.mock("node:timers/promises", { spy: true });
beforeEach(() => void vi.mocked(sleep).mockClear());

const numbers = (length) => Array.from({ length }, (_, index) => index);
const patiently = { timeout: 4000 };

test("a backlog is worked off before the first pause", async () => {
  const waiting = numbers(100);
  const pausesBefore = [];
  const take = (count) => new Promise((resolve) => setImmediate(resolve, waiting.splice(0, count)));
  const stop = startWorker(take, async () => void pausesBefore.push(vi.mocked(sleep).mock.calls.length));

  await expect.poll(() => pausesBefore, patiently).toEqual(Array(100).fill(0));
  await stop();
});

test("five jobs run at a time, a slow one holds up no other, and stopping waits for it", async () => {
  const waiting = numbers(6);
  const finishers = [];
  const take = async (count) => waiting.splice(0, count);
  const stop = startWorker(take, () => new Promise((resolve) => finishers.push(resolve)));
  await expect.poll(() => finishers.length, patiently).toBe(5);

  finishers[1]();
  await expect.poll(() => finishers.length, patiently).toBe(6);

  const stopped = vi.fn();
  const stopping = stop().then(stopped);
  finishers.slice(1).forEach((finish) => finish());
  await new Promise(setImmediate);
  expect(stopped).not.toHaveBeenCalled();
  finishers[0]();
  await stopping;
});
