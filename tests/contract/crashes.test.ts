// Each fault strikes once, while an attempt of every adapter on every store has written its row and not committed.
import { beforeAll, describe, expect, test } from "vitest";
import { coveringPairs, executed, PAIRS, refused, replayOf, startHarness } from "./harness";

const { postgres, startProcess, submission } = await startHarness();
const [doomed, survivor] = await Promise.all([startProcess(), startProcess()]);

/** For each pair: one submission that has finished, and one that is half done. */
async function underWay(cases, to) {
  for (const each of cases) {
    each.finished = submission(each.pair);
    each.answer = await each.finished.send(to);
    each.halfDone = submission(each.pair);
    each.attempt = await each.halfDone.hold(to);
  }
}

async function expectRecovery({ finished, answer, halfDone }) {
  expect(await halfDone.rows()).toEqual([]);
  expect(await halfDone.send(survivor)).toEqual(executed);
  expect(await finished.send(survivor)).toEqual(replayOf(answer));
  expect([await halfDone.rows(), await finished.rows()]).toEqual([["work"], ["work"]]);
}

/** Work with a step, to be held before, during and after its call. Only a call that stored no result is made again. */
const stepCases = (shift) =>
  coveringPairs(shift).flatMap((pair) => [
    { pair, when: "before", at: "running", calls: 1 },
    { pair, when: "during", at: "calling", calls: 2 },
    { pair, when: "after", at: "called", calls: 1 },
  ]);

async function holdStep(each, limits) {
  each.booking = submission(each.pair);
  each.attempt = await each.booking.hold(doomed, { slowCall: true, at: each.at, ...limits });
}

async function retryStep({ booking }) {
  await booking.expireLease();
  return booking.send(survivor, { slowCall: true });
}

async function expectOneResult({ booking, calls }) {
  expect(booking.calls).toEqual(Array(calls).fill(booking.calls[0]));
  expect(await booking.rows()).toEqual([`result ${calls}`, "work"]);
}

describe("when a process freezes", () => {
  const cases = stepCases(2);
  beforeAll(async () => {
    // The first requests of a process are slow, and must not use up the time limit below.
    await Promise.all(coveringPairs(2).map((pair) => submission(pair).send(doomed)));
    // The database ends a frozen holder's transaction once this has passed.
    await Promise.all(cases.map((each) => holdStep(each, { transactionMs: 4000 })));
    doomed.freeze();
    await Promise.all(cases.map(async (each) => (each.retry = await retryStep(each)))).finally(doomed.thaw);
  });

  test.each(cases)(
    "$when a step's call, $pair.adapter on $pair.store takes over, and the waking holder changes nothing",
    async (each) => {
      expect(each.retry).toEqual(executed);
      const woken = await each.attempt.resume();
      // A holder whose transaction was ended can only fail. One that was in its call held none.
      if (each.when === "during") expect(woken).toEqual(replayOf(each.retry));
      else expect(woken).not.toHaveProperty("value");
      expect(await each.booking.send(doomed, { slowCall: true })).toEqual(replayOf(each.retry));
      await expectOneResult(each);
    },
  );
});

describe("after kill -9", () => {
  const cases = PAIRS.map((pair) => ({ pair }));
  const withSteps = stepCases(3);
  beforeAll(async () => {
    await underWay(cases, doomed);
    await Promise.all(withSteps.map((each) => holdStep(each)));
    await doomed.kill();
  });

  test.each(withSteps)("$when a step's call, $pair.adapter on $pair.store keeps one result", async (each) => {
    expect(await each.attempt.answer).toEqual({ lost: expect.any(String) });
    expect(await each.booking.rows()).toEqual([]);
    expect(await retryStep(each)).toEqual(executed);
    await expectOneResult(each);
  });

  test.each(cases)("$pair.adapter on $pair.store has no stuck key, and no lost answer", async (each) => {
    expect(await each.attempt.answer).toEqual({ lost: expect.any(String) });
    await expectRecovery(each);
  });
});

describe("when the database crashes", () => {
  const cases = PAIRS.map((pair) => ({ pair }));
  beforeAll(async () => {
    await underWay(cases, survivor);
    await postgres.down();
    const meetOutage = async (each) => {
      const fresh = submission(each.pair);
      each.during = await Promise.all([
        each.attempt.resume(),
        each.finished.send(survivor),
        fresh.send(survivor),
      ]);
    };
    await Promise.all(cases.map(meetOutage)).finally(postgres.up);
  });

  test.each(cases)("$pair.adapter on $pair.store asks for a retry, which then works", async (each) => {
    expect(each.during).toEqual(Array(3).fill(refused("unavailable", 503, true)));
    await expectRecovery(each);
  });
});
