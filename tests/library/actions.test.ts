// What a server action does without a browser. tests/forms drives real forms.
import { randomUUID } from "node:crypto";
import { afterAll, expect, test, vi } from "vitest";
import { afterCommit } from "../../src/idempotency";
import { idempotentAction, rollBack } from "../../src/idempotency/next";
import { pgStore } from "../../src/idempotency/pg";
import { openUnusedDatabase } from "../support/template";
import released from "./released-actions.json";

const { pool, stop } = await openUnusedDatabase();
afterAll(stop);
await pool.query("CREATE TABLE seat (name text PRIMARY KEY)");
const options = { store: pgStore(pool), scope: () => "ada" };

function formWith(key = randomUUID()) {
  const form = new FormData();
  form.set("Idempotency-Key", key);
  form.set("seat", "7");
  form.set("photo", new File(["x"], "a.png"));
  return form;
}

test("the keys that commit 806cd53 stored for a value and for a redirect replay", async () => {
  for (const { key, fingerprint, answer } of released) {
    const insert = `INSERT INTO "IdempotencyKey" VALUES ('ada', $1, $2, $3, now(), now() + '1 day')`;
    await pool.query(insert, [key, fingerprint, answer]);
  }
  const named = idempotentAction({ ...options, name: "book" }, () => "It ran again.");
  const exported = Object.assign(
    idempotentAction(options, () => "It ran again."),
    { $$id: "7f00" },
  );
  expect(await named(formWith("field"))).toEqual({ at: new Date(5) });
  await expect(exported(formWith("field"))).rejects.toMatchObject({
    digest: "NEXT_REDIRECT;push;/thanks;307;",
  });
});

test("rollBack after a failed statement undoes the writes and afterCommit, and leaves the key free", async () => {
  const [form, mail] = [formWith(), vi.fn()];
  const book = idempotentAction(options, async (db) => {
    await db.query("INSERT INTO seat VALUES ('aisle')");
    afterCommit(mail);
    return db.query("INSERT INTO seat VALUES ('window')").then(
      () => "Booked",
      () => rollBack("Taken"),
    );
  });
  await pool.query("INSERT INTO seat VALUES ('window')");
  expect(await Promise.all([book(form), book(form)])).toEqual(["Taken", "Taken"]);
  expect((await pool.query("DELETE FROM seat RETURNING name")).rows).toEqual([{ name: "window" }]);
  expect([await book(form), await book(form), mail.mock.calls.length]).toEqual(["Booked", "Booked", 1]);
});

test("an action that is given a bound argument, or asks for one, says where it belongs", async () => {
  const work = vi.fn();
  await expect(idempotentAction(options, work).bind(null, 7)("state", formWith())).rejects.toThrow(
    "hidden field",
  );
  const asking = idempotentAction(options, (db, form, id) => work(id));
  await expect(asking.bind(null, 7)(formWith())).rejects.toThrow("hidden field");
  expect(work).not.toHaveBeenCalled();
});
