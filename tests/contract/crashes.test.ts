// Each fault strikes once, while an attempt of every adapter on every store has written its row and not committed.
import { beforeAll, describe, expect, test } from "vitest";
import { executed, PAIRS, refused, replayOf, startHarness } from "./harness";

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

describe("after kill -9", () => {
  const cases = PAIRS.map((pair) => ({ pair }));
  beforeAll(async () => {
    await underWay(cases, doomed);
    await doomed.kill();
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
