import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { sweepGuests } from "../../src/lab/run/tables";
import { runningLab } from "../../src/lab/start-lab";
import { startTestApp } from "../support/app";
import { newGuest } from "../support/guest";
import { addProduct, gate, rowsOf, serveInstance } from "../support/instance";
import { cellText, MATRIX, runCell, runRow } from "../support/lab";
import { startMailServer } from "../support/mail-server";
import { startProviderProxy } from "../support/provider";

let app, stripe, mail;
beforeAll(async () => {
  // The shop's provider and mail server are witnesses: no run may reach either.
  stripe = await startProviderProxy(
    () => app.simulator.url,
    (forward) => forward(),
  );
  mail = await startMailServer({ onRecipient() {}, onMessage() {} });
  app = await startTestApp({ STRIPE_API_URL: stripe.url, SMTP_URL: mail.url });
});
afterAll(async () => {
  await app.stop();
  stripe.stop();
  mail.stop();
});

const run = (scenario, variant, more) => runCell(app.url, { scenario, variant, ...more });
const steps = ({ lanes }) => lanes.map((lane) => lane.steps.map(({ kind }) => kind).join(" "));

/** The app's routes for one test, with some of the lab replaced. */
async function serveLab(replaced) {
  const lab = await runningLab();
  const usual = { ...lab };
  Object.assign(lab, replaced);
  onTestFinished(() => void Object.assign(lab, usual));
  return serveInstance(app);
}

describe("the matrix", () => {
  test.each(Object.entries(MATRIX))(
    "%s ends the same way for two people at once",
    async (scenario, expected) => {
      const [mine, yours] = await Promise.all([runRow(app.url, scenario), runRow(app.url, scenario)]);
      expect(mine.map(cellText)).toEqual(expected);
      expect(yours.map(cellText)).toEqual(expected);
      expect(yours.map(steps)).toEqual(mine.map(steps));

      for (const { guestIds, orders, charges, receipts } of [...mine, ...yours]) {
        const counted = await app.db.$queryRaw`
          WITH own AS (SELECT id FROM "Order" WHERE "guestId" = ANY (${guestIds}))
          SELECT (SELECT count(*)::int FROM own) AS orders,
                 (SELECT count(*)::int FROM simulator.charges JOIN own ON own.id = order_id) AS charges,
                 (SELECT count(*)::int FROM "Receipt" JOIN own ON own.id = "orderId") AS receipts`;
        expect(counted).toEqual([{ orders, charges, receipts }]);
      }
    },
    180_000,
  );

  test.each([
    ["double-click", "protected", ["sent working executed answered", "sent waiting replayed"]],
    ["client-timeout", "protected", ["sent working lost executed", "sent waiting replayed"]],
    ["other-input", "protected", ["sent working executed answered", "sent refused"]],
    [
      "crash-after-commit",
      "placeholder",
      ["sent working executed crashed failed", "sent empty", "sent empty"],
    ],
    ["lost-charge", "protected", ["sent working executed answered", "sent executed lost", "sent replayed"]],
  ])("%s, %s, has a lane for each request", async (scenario, variant, expected) => {
    expect(steps(await run(scenario, variant))).toEqual(expected);
  });

  test("a run shows its key row and the wire, and no token", async () => {
    const result = await run("lost-answer", "protected");
    const [row] = await app.db.idempotencyKey.findMany({ where: { scope: result.guestIds[0] } });
    expect(result.keyRows).toMatchObject([{ key: row.key, answer: row.answer }]);
    expect(result.lanes[0].answer).toBeNull();
    expect(result.lanes[1].request).toContain(`Idempotency-Key: ${row.key}`);
    expect(result.lanes[1].answer).toContain("Idempotent-Replayed: true");
    expect(JSON.stringify(result)).not.toContain("Bearer");
  });

  test("someone else's order can be seen on the wire", async () => {
    const [, { request, answer }] = (await run("other-guest", "check-then-act")).lanes;
    expect(request).toContain("another@example.com");
    expect(answer).toContain("one@example.com");
  });

  test("a fault that the scenario did not ask for gives no verdict", async () => {
    const charge = { enqueue: () => Promise.reject(new Error("The disk is full")) };
    const { url } = await serveLab({ queues: { charge } });
    const answer = await runCell(url, { scenario: "double-click", variant: "unprotected" });
    expect(answer).toMatchObject({ status: 503, detail: expect.stringContaining("no result") });
  });
});

describe("the shop", () => {
  test("keeps its scarce stock, even when that is first in the catalogue", async () => {
    const scarce = await addProduct(app, 5);
    await app.db.product.update({ where: { id: scarce.id }, data: { position: -1 } });
    expect((await runRow(app.url, "double-click")).map(cellText)).toEqual(MATRIX["double-click"]);
    expect(await scarce.stock()).toBe(5);
  });

  test("alone reaches the configured Stripe and SMTP addresses", async () => {
    await Promise.all([runRow(app.url, "lost-charge"), runRow(app.url, "buy-again")]);
    const { body: order } = await (await newGuest(app.url)).order();
    await expect.poll(() => app.db.receipt.count({ where: { orderId: order.id } })).toBe(1);

    await expect.poll(() => mail.messages.map(({ recipients }) => recipients)).toEqual([["zoe@example.com"]]);
    expect(stripe.calls.map(({ orderId }) => orderId)).toEqual([order.id]);
  });

  test("keeps its rows when the sweep takes those of a run an hour old", async () => {
    const shopper = await newGuest(app.url);
    await shopper.order();
    const [old, fresh] = await Promise.all([
      run("lost-answer", "protected"),
      run("lost-answer", "protected"),
    ]);
    await app.db.$executeRaw`
      UPDATE lab.guests SET created_at = now() - interval '61 minutes' WHERE id = ANY (${old.guestIds})`;
    await sweepGuests(app.db);

    expect(await rowsOf(app, { id: old.guestIds[0] })).toEqual({ orders: 0, keys: 0 });
    expect(await rowsOf(app, { id: fresh.guestIds[0] })).toEqual({ orders: 1, keys: 1 });
    expect(await rowsOf(app, shopper)).toEqual({ orders: 1, keys: 1 });
  });
});

describe("a caller", () => {
  test("cannot raise a count or add a delay", async () => {
    const result = await run("storm", "protected", { count: 500, copies: 500, delayMs: 600_000 });
    expect(result.lanes).toHaveLength(50);
    expect(cellText(result)).toBe("✓ 1 order");
  });

  test("may type a name in any case", async () => {
    expect(await run(" Buy-Again ", "PROTECTED")).toMatchObject({ scenario: "buy-again", orders: 2 });
  });

  test.each([
    [{ scenario: "constructor", variant: "protected" }, "scenario: Choose one of double-click, lost-answer"],
    [{ scenario: "storm", variant: 4 }, "variant: Choose one of unprotected"],
    [null, "scenario: Choose one of"],
  ])("who sends %j is told the choices", async (cell, advice) => {
    expect(await runCell(app.url, cell)).toMatchObject({
      status: 400,
      detail: expect.stringContaining(advice),
    });
  });

  test("who leaves while waiting gives up the turn", async () => {
    const [turn, tab] = [gate(), new AbortController()];
    const admit = vi.fn((_, start) => turn.pass().then(start));
    const { url, requests } = await serveLab({ admit });

    runCell(url, { scenario: "reload", variant: "protected" }, tab.signal).catch(() => {});
    await turn.reached;
    tab.abort();
    await expect.poll(() => requests[0].signal.aborted).toBe(true);
    turn.open();
    await expect(admit.mock.results[0].value).rejects.toMatchObject({ code: "CLIENT_CLOSED_REQUEST" });
  });
});
