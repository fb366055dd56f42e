import superjson from "superjson";
import { expect, test } from "vitest";
import { errorMark, Rejection } from "../../src/idempotency/trpc";
import { fromAnswer, toAnswer } from "../../src/idempotency/trpc/answer";

// Rows outlive releases, so these texts must stay readable.
const SUCCESS =
  '{"json":{"ok":true,"data":{"at":"1970-01-01T00:00:00.000Z"}},"meta":{"values":{"data.at":["Date"]},"v":1}}';
const REJECTION = '{"json":{"ok":false,"code":"PRECONDITION_FAILED","message":"No.","details":{"left":0}}}';

test("the stored text of a success stays the same", () => {
  const result = { ok: true, data: { at: new Date(0) } };
  expect(toAnswer(result, superjson)).toEqual({ answer: SUCCESS, rejected: false });
  expect(fromAnswer(SUCCESS, superjson)).toEqual(result);
});

test("the stored text of a rejection stays the same", () => {
  const no = { code: "PRECONDITION_FAILED", message: "No.", details: { left: 0 } };
  const stored = toAnswer({ ok: false, error: new Rejection(no) }, superjson);
  expect(stored).toEqual({ answer: REJECTION, rejected: true });

  const { error } = fromAnswer(REJECTION, superjson);
  expect(error).toMatchObject(no);
  expect(errorMark(error)).toEqual({ kind: "rejection", details: no.details });
});
