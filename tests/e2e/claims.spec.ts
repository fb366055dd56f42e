// The page says only what it knows.
import { expect, expectAccessible, test } from "./fixtures";
import {
  afterTheWork,
  button,
  checkout,
  confirmation,
  counts,
  CREATE,
  expectOneOrder,
  loseAnswer,
  openCheckout,
  orderElsewhere,
  orderList,
  orders,
  PAY,
  placeDeclined,
  placeUnanswered,
  useUpRetries,
} from "./shopper";

const READS = /order\.list|tally/;
const attempts = (page) => page.getByRole("table", { name: "Attempts" });
const protection = (page) => page.getByRole("switch", { name: "Protection" });

test("reads that began before the order do not leave it unlisted or uncounted", async ({ page }) => {
  await openCheckout(page);
  await page.route(CREATE, () => {}, { times: 1 });
  await button(page, "Place order").click();

  // The first list and the first counts are read before the order exists, and arrive after its answer.
  const [early, late] = [[], []];
  let placed = false;
  await page.route(READS, async (route) => {
    if (placed) return late.push(route);
    early.push({ route, response: await route.fetch() });
  });
  await page.route(CREATE, async (route) => {
    const urls = () => early.map(({ response }) => response.url()).join();
    for (const read of ["order.list", "tally"]) await expect.poll(urls).toContain(read);
    placed = true;
    await route.continue();
  });
  await page.reload();
  await expect(page.getByText("Paid. Your receipt")).toBeVisible();
  for (const { route, response } of early) await route.fulfill({ response });

  await expect(counts(page)).toHaveText(/– orders/);
  await expect(orderList(page)).toContainText("Reading your orders");
  await page.route(READS, (route) => route.continue());
  for (const route of late) await route.continue();
  await expect(counts(page)).toHaveText(/1 order.*1 charge.*1 receipt/);
  await expect(orderList(page).getByRole("listitem")).toHaveCount(1);
});

test("a card whose answer is lost is not called uncharged", async ({ page }) => {
  await page.clock.install();
  await openCheckout(page);
  await placeDeclined(page);
  await page.route(PAY, loseAnswer);
  await page.route(/order\.(byId|watch|list)/, (route) => route.abort());
  await button(page, "Pay with this card").click();
  await expect.poll(() => orders(page)).toMatchObject([{ status: "paid" }]);

  await expect(page.getByText("We do not know yet whether this card was charged.")).toBeVisible();
  await expect(page.getByText("Nothing was charged")).toHaveCount(0);
  await expect(orderList(page)).not.toContainText("Payment failed");
  await expectAccessible(page);

  await page.unrouteAll({ behavior: "wait" });
  await button(page, "Cancel this payment").click();
  await expect(page.getByText("Paid. Your receipt")).toBeVisible();
  await expect(checkout(page)).toContainText("Too late to cancel");
});

test("when the network drops before the answer, the order may have arrived and the lists are unread", async ({
  page,
  context,
}) => {
  const keys = await openCheckout(page);
  await expect(orderList(page)).toContainText("None yet");
  const drop = (route) => context.setOffline(true).then(() => route.abort());
  await page.route(CREATE, afterTheWork(drop), { times: 1 });
  await button(page, "Place order").click();

  await expect(checkout(page)).toContainText("Your order may have arrived.");
  await expect(orderList(page)).toContainText("We cannot read your orders");
  await expect(orderList(page)).not.toContainText("None yet");
  await expect(counts(page)).toHaveText(/1 attempt.*– orders.*– charges.*– receipts/);

  await context.setOffline(false);
  await expectOneOrder(page, keys);
  await expect(counts(page)).toHaveText(/1 order.*1 charge.*1 receipt/);
  await expect(orderList(page).getByRole("listitem")).toHaveCount(1);
});

test("with protection off, lost answers are counted and nothing is promised", async ({ page }) => {
  await page.clock.install();
  await openCheckout(page);
  await protection(page).uncheck();
  await page.route(CREATE, loseAnswer);
  await button(page, "Place order").click();
  await useUpRetries(page);

  await expect(checkout(page)).toContainText("each attempt may be an order of its own");
  await expect(page.getByText("cannot count twice")).toHaveCount(0);
  await expect(counts(page)).toHaveText(/6 attempts.*6 orders/);
  await expect(orderList(page).getByRole("listitem")).toHaveCount(6);

  await page.unroute(CREATE);
  await button(page, "Stop sending").click();
  await expect(checkout(page)).toContainText("an earlier attempt may have placed an order");
  await expect(page.locator("main")).not.toContainText(/cancelled/);
  expect(await orders(page)).toHaveLength(6);
});

test("with protection off, two orders from one key are red, also beside a key that ordered nothing", async ({
  page,
}) => {
  await openCheckout(page);
  await protection(page).uncheck();
  await page.route(CREATE, (route) =>
    route.request().headers()["idempotency-cancel"] ? route.continue() : route.abort(),
  );
  await button(page, "Place order").click();
  await button(page, "Stop sending").click();
  await expect(checkout(page)).toContainText("an earlier attempt may have placed an order");
  await page.unroute(CREATE);
  await placeUnanswered(page);
  await page.reload();

  await expect(counts(page)).toHaveText(/2 orders/);
  await expect(counts(page)).toHaveAttribute("data-tone", "bad");
  await expect(page.getByText("Nothing checked the key")).toBeVisible();
  await expect(attempts(page).getByText("executed")).toHaveAttribute("data-tone", "bad");
});

test("an attempt has failed only if the shop says so, and is lost if a gateway answers or cuts the body", async ({
  page,
}) => {
  const keys = await openCheckout(page);
  const error = { json: { message: "Something went wrong", code: -32603, data: { httpStatus: 500 } } };
  const faults = [
    { status: 504, json: { error: "Gateway Timeout" } },
    { status: 200, headers: { "Idempotent-Replayed": "true" }, body: '{"result":{"data":{"js' },
    { status: 500, json: { error } },
  ];
  const answer = afterTheWork((route) => route.fulfill(faults.shift()));
  await page.route(CREATE, answer, { times: faults.length });
  await button(page, "Place order").click();

  await expectOneOrder(page, keys);
  await expect(attempts(page)).toHaveText(/504.*lost.*200.*lost.*500.*failed.*200.*replayed/);
  await expect(page.getByText("no answer came")).toBeVisible();
});

test("the switch waits for an unconfirmed order to settle", async ({ page }) => {
  const keys = await openCheckout(page);
  await placeUnanswered(page);
  await expect(protection(page)).toBeDisabled();
  await expect(page.getByText("The switch waits")).toBeVisible();

  await button(page, "Place order").click();
  await expectOneOrder(page, keys);
  await expect(protection(page)).toBeEnabled();
});

test("the panel counts only the orders of its own attempts", async ({ page }) => {
  await openCheckout(page);
  await orderElsewhere(page);
  await page.reload();
  await expect(orderList(page).getByRole("listitem")).toHaveCount(1);
  await expect(counts(page)).toHaveText(/0 attempts.*0 orders/);

  await button(page, "Place order").dblclick();
  await orderElsewhere(page);
  await expect.poll(() => orders(page)).toMatchObject(Array(3).fill({ receiptStatus: "sent" }));
  await page.reload();
  await expect(counts(page)).toHaveText(/2 attempts.*1 order.*1 charge.*1 receipt/);
});

test("a cleared cookie is explained to a shopper, and a reload keeps the form", async ({ page, context }) => {
  await openCheckout(page);
  await context.clearCookies();
  await button(page, "Place order").click();

  await expect(checkout(page)).toContainText("lost the cookie");
  await expect(page.locator("body")).not.toContainText(/Bearer|POST/);
  await button(page, "Reload the page").click();
  await expect(page.getByText("lost the cookie")).toHaveCount(0);
  await button(page, "Place order").click();
  await expect(confirmation(page)).toBeVisible();
});

test("a translated page orders, and its counts move (MCPJam/inspector#4730)", async ({ page }) => {
  await openCheckout(page);
  // As Chromium's translator does: each text node, present or future, gives way to a copy inside a <font>.
  await page.evaluate(`{
    const translate = () => {
      const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
      const nodes = [];
      while (walker.nextNode()) nodes.push(walker.currentNode);
      for (const node of nodes.filter(({ parentElement }) => !parentElement.closest("font, option"))) {
        node.replaceWith(Object.assign(document.createElement("font"), { textContent: node.data }));
      }
    };
    translate();
    new MutationObserver(translate).observe(document.body, { childList: true, subtree: true });
  }`);
  await button(page, "Add one Camp mug").click();
  await expect(page.getByText("Total for 3 items")).toBeVisible();
  await expect(page.getByRole("listitem").filter({ hasText: "Camp mug" })).toContainText("2 in the basket");
  await placeDeclined(page);
  await button(page, "Pay with this card").click();
  await expect(page.getByText("Paid. Your receipt is in your inbox.")).toBeVisible();
  await expect(orderList(page).getByText("Paid", { exact: true })).toBeVisible();
  await expect(counts(page)).toHaveText("1 attempt→1 order1 charge1 receipt");

  await protection(page).uncheck();
  await page.getByLabel("Test card").selectOption("pm_card_visa");
  await button(page, "Place order").dblclick();
  await expect(counts(page)).toHaveText("2 attempts→2 orders2 charges2 receipts");
});
