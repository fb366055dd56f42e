// A slow call in the middle of keyed work. The contract suite kills and freezes real processes around one.
import { setTimeout as sleep } from "node:timers/promises";
import { TRPCError } from "@trpc/server";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { afterCommit, once, step } from "../../src/idempotency/index";
import { ambient, prismaStore } from "../../src/idempotency/prisma";
import { query } from "../support/postgres";
import { connect, failingOnce, gate, meeting, newDatabase, newOwner } from "./support";

const url = await newDatabase();
// One connection, so a step that held it would stop every test here.
const db = ambient(connect(url, { max: 1 }));
const store = prismaStore(db);
const elsewhere = { store: prismaStore(connect(url, { max: 1 })) };

let me;
beforeEach(() => void (me = newOwner(url)));

const keyed = (work, options) => once({ store, scope: me.id, key: "key", ...options }, work);
const ignore = () => {};
const expectNothing = async () => expect([await me.notes(), await me.keys()]).toEqual([[], []]);
const endLeases = () =>
  query(url, `UPDATE "IdempotencyKey" SET "expiresAt" = now() WHERE scope = $1 AND answer IS NULL`, [me.id]);

/** Work that writes before and after one step. */
const ordering =
  (call, input = { cents: 5 }) =>
  async (tx) => {
    await tx.note.create(me.note("before"));
    const result = await step("intent", input, call);
    await tx.note.create(me.note(`after ${result}`));
    return result;
  };

test("the call is made once, outside transactionMs, and the rows are those of the last run", async () => {
  const call = vi.fn(() => sleep(1200).then(() => "pi"));
  const committed = vi.fn();
  const work = (tx) => (afterCommit(committed), ordering(call)(tx));
  expect(await keyed(work, { transactionMs: 1000 })).toEqual({ value: "pi", replayed: false });
  expect(await keyed(work)).toEqual({ value: "pi", replayed: true });
  expect(call.mock.calls).toEqual([[{ cents: 5 }, expect.stringMatching(/^[\da-f]{64}$/)]]);
  expect([await me.notes(), committed.mock.calls.length]).toEqual([["before", "after pi"], 1]);
});

test("a step after a session's lock is an error, and makes no call", async () => {
  const call = vi.fn();
  const work = (tx) => tx.$executeRaw`SELECT pg_advisory_lock(24)`.then(() => step("intent", null, call));
  await expect(keyed(work)).rejects.toThrow("Use `pg_advisory_xact_lock`");
  expect(call).not.toHaveBeenCalled();
});

test("twenty calls are under way at once on a pool of one connection", async () => {
  const meet = meeting(20);
  const work = () => step("intent", null, (_, key) => meet().then(() => key));
  const answers = await Promise.all(Array.from({ length: 20 }, (_, key) => keyed(work, { key: `${key}` })));
  expect(new Set(answers.map(({ value }) => value)).size).toBe(20);
});

test("duplicates in any process wait for the one call, until waitMs", async () => {
  const slow = gate();
  const call = vi.fn(() => slow.pass().then(() => "pi"));
  const first = keyed(ordering(call));
  await slow.reached;
  for (const options of [{}, elsewhere]) {
    await expect(keyed(ordering(call), { ...options, waitMs: 100 })).rejects.toMatchObject({ status: 409 });
    await expect(keyed(ordering(call), { ...options, input: "other" })).rejects.toMatchObject({
      status: 422,
    });
  }
  const waiting = [keyed(ordering(call)), keyed(ordering(call), elsewhere)];
  slow.open();
  const answers = await Promise.all([first, ...waiting]);
  expect(answers.map(({ replayed }) => replayed).sort()).toEqual([false, true, true]);
  expect([call.mock.calls.length, await me.notes()]).toEqual([1, ["before", "after pi"]]);
});

test("work that fails after the step is retried with the stored result, types and all", async () => {
  const call = vi.fn(() => new Date(5));
  const work = failingOnce(() => step("intent", 1, call));
  await expect(keyed(work)).rejects.toThrow("Failed on purpose");
  expect([(await keyed(work, elsewhere)).value, call.mock.calls.length]).toEqual([new Date(5), 1]);
});

test.each([
  ["throws", () => JSON.parse("{"), "JSON"],
  ["outlasts stepMs", () => new Promise(ignore), '"intent" ran past stepMs'],
  ["returns a stream", () => new ReadableStream(), "plain data"],
  ["has a step of its own", () => step("inner", 1, ignore), "cannot be used in a step's call"],
])("a call that %s stores nothing, and a retry calls with the same key", async (_, fault, why) => {
  const call = vi.fn(() => "pi").mockImplementationOnce(fault);
  await expect(keyed(ordering(call), { stepMs: 200 })).rejects.toThrow(why);
  await expectNothing();
  await keyed(ordering(call));
  expect(call.mock.calls[1]).toEqual(call.mock.calls[0]);
});

test.each(["returns", "throws"])(
  "a holder that wakes late and %s cannot change the stored result",
  async (how) => {
    const frozen = gate();
    const wake = () => (how === "returns" ? "late" : JSON.parse("{"));
    const late = keyed(ordering(() => frozen.pass().then(wake))).catch(ignore);
    await frozen.reached;
    await endLeases();
    await keyed(failingOnce(ordering(() => "first")), elsewhere).catch(ignore);
    frozen.open();
    await late;
    expect((await keyed(ordering(() => "third"))).value).toBe("first");
  },
);

test("a live holder renews its lease", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(vi.useRealTimers);
  const slow = gate();
  const first = keyed(ordering(slow.pass));
  await slow.reached;
  await endLeases();
  vi.advanceTimersByTime(5000);
  const leased = `SELECT FROM "IdempotencyKey" WHERE scope = $1 AND "expiresAt" - now() BETWEEN '15s' AND '30s'`;
  await expect.poll(async () => (await query(url, leased, [me.id])).rowCount).toBe(1);
  slow.open();
  await first;
});

test("work that catches errors around a step cannot commit without its result", async () => {
  const catching = (call) => async (tx) => {
    const result = await db.$transaction(() => step("intent", 1, call)).catch(() => "fallback");
    await tx.note.create(me.note(result)).catch(ignore);
    return result;
  };
  await expect(keyed(catching(() => JSON.parse("{")))).rejects.toThrow("JSON");
  await expectNothing();
  expect([(await keyed(catching(() => "pi"))).value, await me.notes()]).toEqual(["pi", ["pi"]]);
});

test("a catch around a step makes no call of its own", async () => {
  const call = vi.fn((input) => input);
  const work = () => step("card", "card", call).catch(() => step("backup", "backup", call));
  expect([(await keyed(work)).value, call.mock.calls.length]).toEqual(["card", 1]);
});

test("branches that query first are called together, and a helper that is awaited later is not cut short", async () => {
  const meet = meeting(3);
  const load = () => db.note.count().then(() => db.note.count());
  const work = vi.fn(async () => {
    const loading = load().then(load);
    await Promise.all(["a", "b", "c"].map((label) => load().then(() => step(label, 1, meet))));
    await loading;
  });
  await keyed(work);
  expect(work).toHaveBeenCalledTimes(2);
});

test("a step that nobody awaits is still called before the commit, and one beside a failure is not", async () => {
  const call = vi.fn();
  await keyed(() => Promise.all([step("a", 1, call), Promise.reject(new Error("No"))])).catch(ignore);
  expect(call).not.toHaveBeenCalled();
  await keyed(() => void step("a", 1, call));
  expect(call).toHaveBeenCalledOnce();
});

test("a second copy of the library shares steps and nested settings", async () => {
  vi.resetModules();
  const other = await import("../../src/idempotency/index");
  const options = { store: (await import("../../src/idempotency/prisma")).prismaStore(db), scope: me.id };
  const bypass = (tx) => tx.$executeRaw`SELECT set_config('app.bypass', 'on', true)`;
  const { value } = await keyed(async (tx) => {
    await other.once({ ...options, key: "inner" }, bypass);
    return [
      await other.step("a", 1, () => "pi"),
      await tx.$queryRaw`SELECT current_setting('app.bypass') AS on`,
    ];
  });
  expect(value).toEqual(["pi", [{ on: "" }]]);
});

describe("a mistake is an error that names the label, caught or not, and nothing commits", () => {
  let runs = 0;
  test.each([
    ["input that differs between runs", (call) => step("intent", runs++, call), 1],
    ["a label that is used twice", (call) => step("intent", 1, call).then(() => step("intent", 2, call)), 1],
    ["the same at once", (call) => Promise.all([step("intent", 1, call), step("intent", 2, call)]), 0],
    ["input that is no plain data", (call) => step("intent", new Blob([]), call), 0],
    ["a label that differs between runs", (call) => step(`intent ${runs++}`, 1, call), 100],
  ])("%s", async (_, steps, calls) => {
    const call = vi.fn();
    const work = (tx) => tx.note.create(me.note("a")).then(() => steps(call).catch(ignore));
    await expect(keyed(work)).rejects.toThrow('The step "intent');
    expect([await me.notes(), call.mock.calls.length]).toEqual([[], calls]);
  });

  test("input that differs in a retry", async () => {
    await keyed(failingOnce(ordering(ignore, 1))).catch(ignore);
    await expect(keyed(ordering(ignore, 2))).rejects.toThrow('"intent" was given other input');
  });
});

test("steps in sequence, at once, repeated, and in a nested key are each called once", async () => {
  const meet = meeting(2);
  const call = vi.fn(async (input) => (input.startsWith("both") && (await meet()), input));
  const named = (label) => step(label, label, call);
  const { value } = await keyed(async () => [
    await named("first"),
    ...(await Promise.all([named("both a"), named("both b"), named("both b")])),
    (await keyed(() => named("first"), { key: "inner" })).value,
  ]);
  expect(value).toEqual(["first", "both a", "both b", "both b", "first"]);
  expect([call.mock.calls.length, new Set(call.mock.calls.map(([, key]) => key)).size]).toEqual([4, 4]);
});

test("a cancel during the call, or a rejection after it, leaves no rows", async () => {
  const slow = gate();
  const first = keyed(ordering(slow.pass)).catch((error) => error);
  await slow.reached;
  await expect(keyed(ignore, { cancel: true })).rejects.toMatchObject({ reason: "cancelled" });
  slow.open();
  expect(await first).toMatchObject({ reason: "cancelled" });

  const rejecting = ({ ctx }) =>
    ordering(ignore)(ctx.db).then(() => Promise.reject(new TRPCError({ code: "FORBIDDEN" })));
  await expect(me.keyed(rejecting, { db, store })("other")).rejects.toMatchObject({ code: "FORBIDDEN" });
  expect(await me.notes()).toEqual([]);
});

test("no client can send the key of a step's row", async () => {
  await keyed(ordering(ignore));
  const [key] = (await me.keys()).filter((key) => key !== "key");
  await expect(keyed(ignore, { key })).rejects.toMatchObject({ reason: "key-invalid" });
});

test("with no key a step is called once and stores nothing, and outside keyed work it is an error", async () => {
  const call = vi.fn(() => "pi");
  expect(await me.keyed(({ ctx }) => ordering(call)(ctx.db), { db, store, required: false })(null)).toBe(
    "pi",
  );
  expect([call.mock.calls.length, await me.keys()]).toEqual([1, []]);
  expect(() => step("intent", 1, call)).toThrow("only in keyed work");
});

describe("forget", () => {
  test("erases one caller's answers and step results, and a late retry is refused", async () => {
    const call = vi.fn(() => "Ada Lovelace");
    await keyed(ordering(call));
    await keyed(failingOnce(ordering(call)), { key: "failed" }).catch(ignore);
    await keyed(() => "kept", { scope: `${me.id} too` });

    expect([await store.forget(me.id), await store.forget(me.id)]).toEqual([3, 0]);
    for (const key of ["key", "failed"])
      await expect(keyed(ordering(call), { key })).rejects.toMatchObject({ status: 422 });
    const { rows } = await query(url, 'SELECT * FROM "IdempotencyKey" WHERE scope = $1', [me.id]);
    expect([rows.length, JSON.stringify(rows).includes("Ada"), call.mock.calls.length]).toEqual([
      3,
      false,
      2,
    ]);
    expect(await keyed(ignore, { scope: `${me.id} too` })).toEqual({ value: "kept", replayed: true });
    await expect(store.forget(undefined)).rejects.toThrow("scope");
  });

  test("keeps a call that is under way from storing its result", async () => {
    const slow = gate();
    const first = keyed(ordering(() => slow.pass().then(() => "Ada"))).catch((error) => error);
    await slow.reached;
    await store.forget(me.id);
    slow.open();
    expect([(await first).status, await me.notes()]).toEqual([422, []]);
  });

  test("in keyed work commits with it, and leaves that work's own answer", async () => {
    await keyed(() => "Ada", { key: "earlier" });
    const erase = failingOnce(() => store.forget(me.id));
    await keyed(erase).catch(ignore);
    expect((await keyed(ignore, { key: "earlier" })).value).toBe("Ada");
    expect([(await keyed(erase)).value, (await keyed(erase)).replayed]).toEqual([1, true]);
  });
});
