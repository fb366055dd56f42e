import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { LONGEST_PAUSE_MS, SHORTEST_PAUSE_MS, startWorker } from "../../src/server/worker";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const numbers = (length) => Array.from({ length }, (_, index) => index);
const pass = (ms) => vi.advanceTimersByTimeAsync(ms);

/** A worker on a queue in memory, whose jobs end at once. */
function workOn(waiting) {
  const take = vi.fn(async (count) => waiting.splice(0, count));
  const done = [];
  return { take, done, ...startWorker(5, take, async (job) => void done.push(job)) };
}

test("a backlog is worked off before the first pause", async () => {
  const { done } = workOn(numbers(100));
  await pass(0);
  expect(done).toEqual(numbers(100));
});

test("five jobs run at a time, a slow one holds up no other, and stopping waits for it", async () => {
  const waiting = numbers(6);
  const finishers = [];
  const take = async (count) => waiting.splice(0, count);
  const worker = startWorker(5, take, () => new Promise((resolve) => finishers.push(resolve)));
  await pass(LONGEST_PAUSE_MS);
  expect(finishers).toHaveLength(5);

  finishers[1]();
  await pass(0);
  expect(finishers).toHaveLength(6);

  const stopped = vi.fn();
  void worker.stop().then(stopped);
  finishers.slice(1).forEach((finish) => finish());
  await pass(LONGEST_PAUSE_MS);
  expect(stopped).not.toHaveBeenCalled();
  finishers[0]();
  await pass(0);
  expect(stopped).toHaveBeenCalled();
});

test("an idle worker looks every two seconds, and finds a job that nobody announced", async () => {
  const waiting = [];
  const { take, done } = workOn(waiting);
  await pass(10_000);
  take.mockClear();
  await pass(60_000);
  expect(take).toHaveBeenCalledTimes(30);

  waiting.push("job");
  await pass(LONGEST_PAUSE_MS);
  expect(done).toEqual(["job"]);
});

test.each([0, 10, 100])(
  "a job that commits %i ms after the wake starts within twice that, and a pause",
  async (ms) => {
    const waiting = [];
    const { done, wake } = workOn(waiting);
    await pass(11_000);

    wake();
    await pass(ms);
    waiting.push("job");
    await pass(ms + SHORTEST_PAUSE_MS);
    expect(done).toEqual(["job"]);
  },
);

test("jobs that are announced together are taken in one statement", async () => {
  const waiting = [];
  const { take, done, wake } = workOn(waiting);
  await pass(11_000);
  take.mockClear();

  for (const job of numbers(4)) {
    waiting.push(job);
    wake();
    await pass(SHORTEST_PAUSE_MS / 4);
  }
  expect(done).toEqual(numbers(4));
  expect(take).toHaveBeenCalledOnce();
});
