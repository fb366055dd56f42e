import { randomUUID } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createDb } from "../../src/server/database/client";
import { openDatabase } from "../../src/server/database/open";
import { checkStep } from "../../src/workshop/runner/check";
import { solutionFile } from "../../src/workshop/runner/mine";
import { locate, read, readSteps } from "../../src/workshop/texts";

let database, db;
beforeAll(async () => {
  database = await openDatabase({});
  db = createDb(database.pool);
});
afterAll(() => database.stop());

/** Checks a step's solution with one thing changed. */
async function checkChanged(number, from, to) {
  const step = readSteps()[number - 1];
  const solution = read(solutionFile(step));
  expect(solution).toMatch(from);
  const file = `workshop/mine/test-${randomUUID()}.ts`;
  writeFileSync(locate(file), solution.replace(from, to));
  onTestFinished(() => rmSync(locate(file)));
  return checkStep(db, step, file);
}

const LOOK_THEN_INSERT = `const count = (await ctx.db.idempotencyKey.findUnique({ where })) ? 0 : 1;
  if (count) await ctx.db.idempotencyKey.createMany({ data: claim, skipDuplicates: true });`;
const SAVE_AFTER_COMMIT = `if (!row.answer) throw new TRPCError({ code: "CONFLICT" });
  $1return result;
  }).then(async (result) => {
    await ctx.db.idempotencyKey.update({ where, data: { answer: JSON.stringify(result.data) } });
    return result;
  });`;

test.each([
  [1, "lets a missing key through", /if \(!key\).*/, "", "no key was answered 200"],
  [1, "stores no order", "(result.data)", "(result.ok)", "not the same order"],
  [1, "stores an object", "JSON.stringify(result.data)", "result.data", "replay() takes text"],
  [1, "ignores the key's value", /(get|set)\(key/g, "$1(0", "1 order for two keys"],
  [1, "renames its export", "const idempotent", "const mine", "does not export `idempotent`"],
  [2, "looks before it inserts", /const \{ count \}.*/, LOOK_THEN_INSERT, "both attempts looked"],
  [2, "replays an empty row", /if \(!row.answer\).*/, "", "answered 200 with no order"],
  [2, "does not await the update", "ok) await", "ok)", "await that write"],
  [3, "keeps tx from the resolver", "{ ctx: { db: tx } }", "", "ctx.db was used while"],
  [3, "expects next() to throw", "throw result.error", "return result", "next() does not throw"],
  [
    3,
    "saves after the commit",
    /(return replay[^]+)await tx\S+update[^]+?\n {2}\}\);/,
    SAVE_AFTER_COMMIT,
    "inside the transaction too",
  ],
  [3, "does not return", "return ctx.db.$", "await ctx.db.$", "No result from middlewares"],
  [4, "leaves out the path", "fingerprint(path,", 'fingerprint("",', "sent the answer of order.create"],
  [4, "does not await the input", "await getRawInput", "getRawInput", "needs an `await`"],
  [4, "compares plain JSON", /fingerprint\((path.*\(\))\)/, "JSON.stringify([$1])", "the order of fields"],
  [4, "shares keys between guests", "ctx.guestId", '"everyone"', "sent another's order"],
  [4, "undoes step 3", "throw result.error", "return result", "(from an earlier step)"],
  [5, "clears the key on success", '=== "rejected"', '!== "unknown"', "one slow double click"],
  [5, "clears the key when unknown", '=== "rejected"', '!== "placed"', "its key was forgotten"],
  [5, "keeps a rejected submission", '=== "rejected"', '=== ""', "on a rejection"],
  [
    5,
    "retries with a new key",
    /(\n {8}status = await attempt)\(.*/,
    "$1({ key: `${delayMs}`, input });",
    "a new key",
  ],
  [5, "retries for ever", /for \(.*\)/, "for (const delayMs = 1; ; )", "Still retrying after 20"],
  [5, "retries with no pause", /await sleep.*/, "", "5 attempts with 0 pauses"],
  [5, "retries a 400", '!== "unknown"', '=== "placed"', "A 400 was sent 5 times"],
  [
    5,
    "sends edited input",
    "saved.set(submission)",
    "saved.set(Object.assign(submission, { input }))",
    "saved input",
  ],
  [5, "cannot buy again", "\n      saved.clear();", "", "taken for a retry"],
  [6, "keeps keys for an hour", "24 * HOUR_MS", "HOUR_MS", "it had expired"],
  [6, "purges nothing", /await db.*/, "", "still in the table"],
  [6, "purges everything", /await db.*/, "await db.idempotencyKey.deleteMany();", "A live key was purged"],
  [7, "sends a random key", "-${payment.id}", "-${Math.random()}", "the job ran again"],
  [7, "sends one key always", "-${payment.id}", "", "1 charge for two orders"],
  [7, "keys by the order", "-${payment.id}", "-${payment.orderId}", "not from the order"],
  [7, "enqueues nothing", /await shop.enqueue.*/, "", "No card was charged"],
])("step %i explains an answer that %s", async (number, _, from, to, explanation) => {
  const { passed, text } = await checkChanged(number, from, to);
  expect(text).toContain(explanation);
  expect(passed).toBe(false);
});

test.each([
  [
    3,
    "keeps step 2's 409",
    "return replay(",
    'if (!row.answer) throw new TRPCError({ code: "CONFLICT" });\n$&',
  ],
  [5, "has no jitter", " * (0.5 + Math.random())", ""],
  [6, "keeps keys for a week", "24 * HOUR_MS", "7 * 24 * HOUR_MS"],
  [7, "sends the bare id", "`payment-${payment.id}`", "paymentId"],
])("step %i accepts an answer that %s", async (number, _, from, to) => {
  expect(await checkChanged(number, from, to)).toMatchObject({ passed: true });
});
