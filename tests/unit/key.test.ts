import { expect, test } from "vitest";
import { parseKey } from "../../src/idempotency/core/key";

test.each([
  ["aBc", "aBc"],
  ['"aBc"', "aBc"],
  ["two words", "two words"],
  ['a"b\\c', 'a"b\\c'],
  ['"a\\"b\\\\c"', 'a"b\\c'],
  ['"abc";ignored=1', "abc"],
  ["007", "007"],
])("%s is the key %s", (header, key) => {
  expect(parseKey(header)).toBe(key);
});

test.each(["", '""', '"abc', '"a"b', '"a", "b"', '"a\\b"', "é", '"é"', "a\tb", "abc\n", "\x7f"])(
  "%j is no key",
  (header) => {
    expect(parseKey(header)).toBeUndefined();
  },
);

test("a key has at most 255 characters, not counting its quotes", () => {
  const longest = "k".repeat(255);
  const headers = [longest, `"${longest}"`, `${longest}k`, `"${longest}k"`];
  expect(headers.map(parseKey)).toEqual([longest, longest, undefined, undefined]);
});
