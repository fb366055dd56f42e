import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { RETENTION_MS } from "../../src/idempotency/protocol";
import { httpError, LOST, openTab, SOLD_OUT } from "../support/browser-tab";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/**
 * A shopper, a tab and a server that keeps its promises. The shopper's `intention` moves on only when they have
 * been told that the last one is settled, so two orders for one intention are a duplicate.
 */
function world() {
  const [tab, answers, orders] = [openTab(), new Map(), []];
  let [intention, edits] = [1, 0];
  const pick = (index) => tab.sent.splice(index % tab.sent.length, 1)[0];

  function serve({ key, input }, soldOut) {
    if (!answers.has(key)) {
      answers.set(key, { input, soldOut });
      if (!soldOut) orders.push(input.intention);
    }
    expect(input, "a key keeps its input").toEqual(answers.get(key).input);
    return answers.get(key);
  }
  function answer(attempt, soldOut) {
    if (!attempt) return;
    if (serve(attempt, soldOut).soldOut) attempt.fail(SOLD_OUT);
    else attempt.answer(attempt.input.intention);
  }

  const events = {
    submit: () => tab.form.submit({ intention, edits: edits++ }),
    resend: () => tab.form.resend(),
    reload: () => tab.reload(),
    reset() {
      if (["succeeded", "stale"].includes(tab.status())) intention++;
      tab.form.reset();
    },
    answer: (index) => answer(pick(index), false),
    sellOut: (index) => answer(pick(index), true),
    loseAnswer(index) {
      const attempt = pick(index);
      if (attempt) serve(attempt, false);
      attempt?.fail(LOST);
    },
    // The browser gives up on it, but it is still on its way to the server.
    timeOut: (index) => tab.sent[index % tab.sent.length]?.fail(LOST),
    signOut: (index) => pick(index)?.fail(httpError(401)),
    wait: () => vi.advanceTimersByTime(10_000),
    sleepForADay() {
      for (const attempt of tab.sent.splice(0)) attempt.fail(LOST);
      answers.clear();
      vi.setSystemTime(Date.now() + RETENTION_MS);
    },
  };
  return { tab, orders, events };
}

test("any order of submit, answer, loss, reload and reset gives at most one order for each submission", async () => {
  const step = fc.tuple(fc.constantFrom(...Object.keys(world().events)), fc.nat(9));
  let ordersSeen = 0;

  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 60, size: "max" }), async (steps) => {
      vi.clearAllTimers();
      const { tab, orders, events } = world();
      for (const [name, index] of steps) {
        events[name](index);
        for (let turn = 0; turn < 4; turn++) await null;

        const { status, input } = tab.form.getState();
        expect(orders).toEqual([...new Set(orders)]);
        if (status === "succeeded") expect(orders).toContain(input.intention);
        if (status === "rejected") expect(orders).not.toContain(input.intention);
      }
      ordersSeen += orders.length;
    }),
    { seed: 20261225, numRuns: 3000 },
  );
  expect(ordersSeen).toBeGreaterThan(1000);
}, 120_000);
