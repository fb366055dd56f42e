import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readExcerpt } from "../../src/lab/explain/excerpt";
import { QUOTES } from "../../src/lab/explain/quotes";
import { createAdmission } from "../../src/lab/run/admission";
import { newGate } from "../../src/lab/run/gate";
import { judge } from "../../src/lab/run/judge";

describe("quoted source", () => {
  test.each(Object.entries(QUOTES))("%s is a short passage of its file, line for line", async (_, quote) => {
    const excerpt = await readExcerpt(quote);
    expect(excerpt, `${quote.file} has changed: mend its quote in src/lab/explain/quotes.ts`).toBeDefined();

    const source = readFileSync(quote.file, "utf8").split("\n");
    const shown = excerpt.code.split("\n").map((line) => line.trim());
    expect(shown).toEqual(excerpt.lines.map(({ number }) => source[number - 1].trim()));
    expect(shown.length).toBeLessThanOrEqual(20);
    expect(excerpt.lines.filter(({ marked }) => marked)).toHaveLength(quote.marks.length);
  });

  test.each([{ from: "gone" }, { to: "gone" }, { marks: ["gone"] }])("%j shows nothing", async (edit) => {
    expect(await readExcerpt({ ...QUOTES.noKey, ...edit })).toBeUndefined();
  });
});

describe("the judge", () => {
  const heard = (heard) => ({ guestId: "ann", quantity: 1, heard });
  const own = heard({ ownerId: "ann", quantity: 1 });
  const sound = { orders: 1, charges: 1, receipts: 1, unfinishedKey: false, exchanges: [own, own] };

  test("passes one order, charge and receipt", () => {
    expect(judge(sound, { expectedOrders: 1 })).toEqual({ verdict: "correct", outcome: "1 order" });
  });

  test.each([
    ["0 orders", { orders: 0 }],
    ["2 charges", { charges: 2 }],
    ["0 receipts", { receipts: 0 }],
    ["stuck", { unfinishedKey: true }],
    ["someone else's order", { exchanges: [heard({ ownerId: "bob", quantity: 1 })] }],
    ["the wrong order", { exchanges: [heard({ ownerId: "ann", quantity: 3 })] }],
    ["1 empty answer", { exchanges: [heard("empty"), own] }],
    ["1 refusal", { exchanges: [own, heard("refused")] }],
    ["no answer", { exchanges: [heard("nothing")] }],
  ])("names %s", (outcome, flaw) => {
    expect(judge({ ...sound, ...flaw }, { expectedOrders: 1 })).toEqual({ verdict: "wrong", outcome });
  });
});

test("eight runs and one storm go at once, 200 wait, and the next is refused", async () => {
  const [admit, gate, started] = [createAdmission(), newGate(), []];
  const ask = (scenario) =>
    admit({ scenario, variant: "protected" }, () => (started.push(scenario), gate.opened));

  const asked = [ask("storm"), ask("storm"), ...Array.from({ length: 8 + 199 }, () => ask("reload"))];
  await expect(Promise.race([ask("reload"), new Promise(setImmediate)])).rejects.toThrow("The lab is full");
  await new Promise(setImmediate);
  expect(started).toEqual(["storm", ...Array(8).fill("reload")]);

  gate.open();
  await Promise.all(asked);
  await ask("reload");
  expect(started).toHaveLength(asked.length + 1);
});
