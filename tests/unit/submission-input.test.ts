import superjson from "superjson";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { LOST, openTab } from "../support/browser-tab";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers().restoreAllMocks());

const settle = () => vi.advanceTimersByTimeAsync(0);
const keysOf = (tab) => new Set(tab.sent.map(({ key }) => key));
const refused = (reason, text = "") =>
  expect.objectContaining({ reason, message: expect.stringContaining(text) });
const storageThatThrows = (name) => ({
  getItem: () => null,
  removeItem() {},
  setItem() {
    throw new DOMException("No", name);
  },
});

class Money {
  cents = 5;
}
const cycle = { name: "loop" };
cycle.self = cycle;

describe("under the strict rules", () => {
  test.each([
    [{ a: 1, b: [2] }, { b: [2], a: 1, c: undefined }, 1],
    [{ at: new Date(1), tags: new Set(["a"]) }, { at: new Date(1), tags: new Set(["a"]) }, 1],
    [{ a: 1 }, Object.assign(Object.create(null), { a: 1 }), 1],
    [{ n: NaN }, { n: NaN }, 1],
    [undefined, undefined, 1],
    ["a", "b", 2],
    [{ a: 1 }, { a: "1" }, 2],
    [{ a: null }, {}, 2],
    [[1], [1, undefined], 2],
    [[1], [1, true], 2],
    [{ at: new Date(1) }, { at: new Date(2) }, 2],
    [new Map([["a", 1]]), new Map([["a", 2]]), 2],
    [new Uint8Array([1]), new Uint8Array([2]), 2],
  ])("after a success with %o, %o leaves %i keys", async (first, second, keys) => {
    const tab = openTab({ strict: true });
    tab.form.submit(first);
    tab.sent[0].answer("done");
    await settle();
    tab.form.submit(second);
    expect([tab.sent.length, keysOf(tab).size]).toEqual([2, keys]);
  });

  test("other input is refused while one is unsettled, and nothing is sent for it", () => {
    const tab = openTab({ strict: true });
    tab.form.submit("a");
    expect(() => tab.form.submit("b")).toThrow(refused("unsettled"));
    expect(tab.sent).toHaveLength(1);
  });

  test.each(["a", "b"])("a stale submission refuses %s until it is reset", (input) => {
    const tab = openTab({ strict: true, owner: "first" });
    tab.form.submit("a");
    tab.reload({ owner: "second" });
    expect(() => tab.form.submit(input)).toThrow(refused("stale"));
    tab.form.reset();
    tab.form.submit(input);
    expect(keysOf(tab).size).toBe(2);
  });

  test.each([
    ["input.photos.1", { photos: ["id", new File(["x"], "cat.png")] }, superjson],
    ["input.price", { price: new Money() }, superjson],
    ["input.onDone", { onDone() {} }, superjson],
    ["input", new FormData(), superjson],
    ["input.at", { at: new Date() }, undefined],
    ["input.id", { id: 1n }, undefined],
    ["input.tags", { tags: new Set([1]) }, undefined],
  ])("%s is named if saving would change it", (field, input, transformer) => {
    const tab = openTab({ strict: true, transformer });
    expect(() => tab.form.submit(input)).toThrow(refused("unsavable", `${field} cannot be saved`));
    expect([tab.status(), tab.sent, tab.items.size]).toEqual(["idle", [], 0]);
  });

  test.each([superjson, undefined])("input that contains itself is refused", (transformer) => {
    const tab = openTab({ strict: true, transformer });
    expect(() => tab.form.submit(cycle)).toThrow(refused("unsavable", "input.self"));
  });

  test("a full storage is an error, and a blocked one falls back on memory", () => {
    const full = openTab({ strict: true, storage: storageThatThrows("QuotaExceededError") });
    expect(() => full.form.submit("a")).toThrow(refused("unsavable", "too large"));
    expect([full.status(), full.sent]).toEqual(["idle", []]);

    const blocked = openTab({ strict: true, storage: storageThatThrows("SecurityError") });
    blocked.form.submit("a");
    blocked.form.submit("a");
    expect([blocked.sent.length, keysOf(blocked).size]).toEqual([2, 1]);
  });
});

test.each([
  ["other input", {}, ["a", "b"], "ignored"],
  ["a file", {}, [{ photo: new File([], "cat.png") }], "input.photo"],
  ["a full storage", { storage: storageThatThrows("QuotaExceededError") }, ["a"], "too large"],
])("without the strict rules, %s is a warning and the attempt is sent", (_, options, inputs, text) => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  const tab = openTab(options);
  for (const input of inputs) tab.form.submit(input);
  expect(warn.mock.calls).toEqual([["checkout", expect.stringContaining(text)]]);
  expect([tab.sent.length, keysOf(tab).size]).toEqual([inputs.length, 1]);
});

test("a retry goes to the procedure that the submission began with (margince#2824)", async () => {
  const [tab, update] = [openTab({ strict: true }), vi.fn(async () => "updated")];
  tab.form.submit("a");
  tab.options.mutate = update;
  tab.sent[0].fail(LOST);
  await vi.runAllTimersAsync();
  tab.sent[1].answer("created");
  await settle();
  expect(update).not.toHaveBeenCalled();

  tab.form.submit("b");
  expect(update).toHaveBeenCalledOnce();
});

// Written by version 0.1.0 (commit 91d4bcf), before and after the answer came.
describe.each([false, true])("with strict: %s, a submission that 0.1.0 saved", (strict) => {
  const unsettled =
    '{"json":{"version":1,"key":"ea18dc57b47769f6008b5e0852b323ab","input":{"mugs":1,"at":"1970-01-01T00:00:00.000Z"},"owner":"ada","createdAt":1000},"meta":{"values":{"input.at":["Date"]},"v":1}}';
  const succeeded =
    '{"json":{"version":1,"key":"ea18dc57b47769f6008b5e0852b323ab","input":{"mugs":1,"at":"1970-01-01T00:00:00.000Z"},"owner":"ada","createdAt":1000,"success":{"data":{"id":7,"at":"1970-01-01T00:00:00.005Z"}}},"meta":{"values":{"input.at":["Date"],"success.data.at":["Date"]},"v":1}}';
  const [key, input] = ["ea18dc57b47769f6008b5e0852b323ab", { mugs: 1, at: new Date(0) }];

  function reloadWith(text) {
    vi.setSystemTime(2000);
    const tab = openTab({ strict, owner: "ada" });
    tab.items.set("order-once:submission:checkout", text);
    tab.reload();
    tab.form.submit(input);
    return tab;
  }

  test("resumes, and a click joins it", () => {
    expect(reloadWith(unsettled).sent).toMatchObject(Array(2).fill({ key, input, cancel: undefined }));
  });

  test("shows its answer, and a click replays it", () => {
    const tab = reloadWith(succeeded);
    expect(tab.form.getState()).toEqual({
      status: "succeeded",
      key,
      input,
      data: { id: 7, at: new Date(5) },
    });
    expect(tab.sent).toMatchObject([{ key }]);
  });
});
