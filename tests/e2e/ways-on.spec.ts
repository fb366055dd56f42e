// No slip buys twice, and no state of the page is a dead end.
import { expect, expectAccessible, test } from "./fixtures";
import {
  button,
  checkout,
  confirmation,
  counts,
  CREATE,
  expectOneOrder,
  loseAnswer,
  openCheckout,
  orders,
  useUpRetries,
} from "./shopper";

test("Enter held on 'Place another order' buys nothing", async ({ page }) => {
  const keys = await openCheckout(page);
  await button(page, "Place order").click();
  await button(page, "Place another order").focus();
  for (let repeat = 0; repeat < 5; repeat++) await page.keyboard.down("Enter");

  await expect(page.getByLabel("Name")).toBeEditable();
  await expect(counts(page)).toHaveText(/1 attempt.*1 order/);
  expect(keys).toHaveLength(1);
});

for (const [width, height] of [
  [1366, 650],
  [820, 1100],
  [390, 664],
  [360, 640],
]) {
  test(`the click, its counts and its result are on one screen of ${width}×${height}`, async ({ page }) => {
    await page.setViewportSize({ width, height });
    await openCheckout(page);
    // The worst case: the button has only just come into view.
    await button(page, "Place order").evaluate((place) => place.scrollIntoView({ block: "end" }));
    await button(page, "Place order").dblclick();

    await expect(counts(page)).toHaveText(/2 attempts.*1 order.*1 charge.*1 receipt/);
    for (const part of [page.getByText("Paid. Your receipt"), counts(page), button(page, "Place order")]) {
      await expect(part).toBeInViewport({ ratio: 0.99 });
    }
  });
}

test("the basket and the details survive Back and a reload", async ({ page }) => {
  await openCheckout(page);
  await page.getByLabel("Name").fill("Zoë Müller");
  await button(page, "Add one Desk plant").click();
  const leaveAndReturn = async () => {
    await page.getByRole("link", { name: "Inbox" }).click();
    await page.waitForURL("/inbox");
    await page.goBack();
  };
  for (const interrupt of [leaveAndReturn, () => page.reload()]) {
    await interrupt();
    await expect(page.getByLabel("Name")).toHaveValue("Zoë Müller");
    await expect(page.getByText("$52.00")).toBeVisible();
  }
});

test("an order made offline is sent from the inbox", async ({ page, context }) => {
  const keys = await openCheckout(page);
  await context.setOffline(true);
  await button(page, "Place order").click();
  await expect(page.getByText("You are offline")).toBeVisible();
  await page.goto("about:blank");
  await context.setOffline(false);
  await page.goto("/inbox");

  await expect(page.getByText("Hello Sample Shopper,")).toBeVisible();
  expect(new Set(keys).size).toBe(1);
  expect(await orders(page)).toHaveLength(1);
});

async function leaveUnconfirmed(page, fault) {
  await page.clock.install();
  const keys = await openCheckout(page);
  await page.route(CREATE, fault);
  await button(page, "Place order").click();
  await useUpRetries(page);
  await page.unroute(CREATE);
  return keys;
}

test("cancelling an order that never arrived frees the form, and a late attempt orders nothing", async ({
  page,
}) => {
  let request;
  const keys = await leaveUnconfirmed(page, (route) => ((request = route.request()), route.abort()));
  await expectAccessible(page);
  await button(page, "Cancel this order").dblclick();

  await expect(checkout(page)).toContainText("Nothing was ordered");
  expect((await page.request.fetch(request)).status()).toBe(412);
  expect(await orders(page)).toEqual([]);
  await button(page, "Place order").click();
  await expect(confirmation(page)).toBeVisible();
  expect(new Set(keys).size).toBe(2);
});

test("cancelling an order that did arrive says that it had gone through", async ({ page }) => {
  const keys = await leaveUnconfirmed(page, loseAnswer);
  await expect(counts(page)).toHaveText(/6 attempts.*1 order/);
  await button(page, "Cancel this order").click();
  await expectOneOrder(page, keys);
  await expect(checkout(page)).toContainText("this order had already gone through");
  await page.reload();
  await expect(checkout(page)).toContainText("this order had already gone through");

  await button(page, "Place another order").click();
  await button(page, "Place order").click();
  await expect(confirmation(page)).toBeVisible();
  await expect(checkout(page)).not.toContainText("already gone through");
});

test("a submission that version 0.1.0 saved is resumed, and its success is shown", async ({
  page,
  context,
}) => {
  await page.goto("/");
  const [owner] = (await context.cookies())[0].value.split(".");
  const customer = { name: "Zoë Müller", email: "zoe@example.com", address: "1 Old Road" };
  const input = {
    items: [{ productId: "plant", quantity: 2 }],
    customer,
    paymentMethod: "pm_card_visa",
    expectedTotalCents: 4400,
  };
  const saved = { version: 1, key: "0123456789abcdef0123456789abcdef", input, owner, createdAt: Date.now() };
  const reopen = async (json) => {
    await page.evaluate(
      (text) => sessionStorage.setItem("order-once:submission:checkout", text),
      JSON.stringify({ json }),
    );
    await page.reload();
    await expect(confirmation(page)).toContainText("$44.00");
    await expect(page.getByText("Your receipt is in your inbox")).toBeVisible();
    await expect(page.getByLabel("Name")).toHaveValue("Zoë Müller");
  };
  await reopen(saved);

  // That version's answers have neither `cardsTried` nor `receiptStatus`.
  const [{ id, number, items, totalCents, createdAt }, ...others] = await orders(page);
  const data = { id, number, status: "pending", paymentError: null, totalCents, items, customer, createdAt };
  await reopen({ ...saved, success: { data } });
  expect(others).toEqual([]);
});
