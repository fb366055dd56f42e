import superjson from "superjson";
import { expect, test } from "vitest";
import { decode, encode } from "../../src/idempotency/core/answer";
import { errorMark, Rejection } from "../../src/idempotency/trpc";
import { fromRejection, toRejection } from "../../src/idempotency/trpc/errors";

const codec = { transformer: superjson };

// Rows outlive releases, so these texts must stay readable.
const SUCCESS =
  '{"json":{"ok":true,"data":{"at":"1970-01-01T00:00:00.000Z"}},"meta":{"values":{"data.at":["Date"]},"v":1}}';
const REJECTION = '{"json":{"ok":false,"code":"PRECONDITION_FAILED","message":"No.","details":{"left":0}}}';
const BYTES = '{"json":{"ok":true,"data":{"$once":"Buffer","value":"YQ=="},"tagged":true}}';

test.each([
  ["a success", { at: new Date(0) }, SUCCESS],
  ["bytes", Buffer.from("a"), BYTES],
])("the stored text of %s stays the same", (_, data, text) => {
  expect(encode({ ok: true, data }, codec)).toBe(text);
  expect(decode(text, codec)).toEqual({ ok: true, data });
});

test("the stored text of a rejection stays the same", () => {
  const no = { code: "PRECONDITION_FAILED", message: "No.", details: { left: 0 } };
  expect(encode(toRejection(new Rejection(no)), codec)).toBe(REJECTION);

  const error = fromRejection(decode(REJECTION, codec));
  expect(error).toMatchObject(no);
  expect(errorMark(error)).toEqual({ kind: "rejection", details: no.details });
});

const cycle = { pdf: Buffer.from("a") };
cycle.self = cycle;

test.each([
  ["bytes at any depth", { list: [new Map([["pdf", Buffer.from([0, 255])]]), new Set([Buffer.alloc(0)])] }],
  ["a Uint8Array", new Uint8Array([1, 2])],
  ["any field name", JSON.parse('{"constructor":{"prototype":1},"__proto__":{"x":1},"a.b":2,"":3}')],
  ["a field that looks like our tag", { $once: "Buffer", value: "YQ==", at: new Date(0) }],
  ["a cycle", cycle],
])("%s is read back as it was", (_, data) => {
  const read = decode(encode({ ok: true, data }, codec), codec).data;
  expect(read).toEqual(data);
  expect(Object.keys(read)).toEqual(Object.keys(data));
});

test("an untagged answer that happens to hold our tag is left alone", () => {
  const data = { $once: "Buffer", value: "YQ==" };
  expect(decode(JSON.stringify({ json: { ok: true, data } }), codec).data).toEqual(data);
});
