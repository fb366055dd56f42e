import { expect, expectAccessible, test } from "./fixtures";
import {
  button,
  centreOf,
  confirmation,
  counts,
  CREATE,
  expectOneOrder,
  openCheckout,
  orders,
} from "./shopper";

const outcomes = (page) => page.getByRole("table", { name: "Attempts" }).getByText(/^(executed|replayed)$/);

test("a double click sends two requests with one key, and leaves one order", async ({ page }) => {
  const keys = await openCheckout(page);
  await expectAccessible(page);
  await button(page, "Place order").dblclick();

  await expect(counts(page)).toHaveText(/2 attempts.*1 order.*1 charge.*1 receipt/);
  expect((await outcomes(page).allTextContents()).sort()).toEqual(["executed", "replayed"]);
  expect(keys).toHaveLength(2);
  await expectOneOrder(page, keys);
  await expectAccessible(page);
});

test("with protection off, the same double click leaves two of everything", async ({ page }) => {
  await openCheckout(page);
  await button(page, "Place order").dblclick();
  await expect(counts(page)).toHaveText(/1 receipt/);

  await page.getByRole("switch", { name: "Protection" }).uncheck();
  await button(page, "Place order").dblclick();

  await expect(counts(page)).toHaveText(/2 attempts.*2 orders.*2 charges.*2 receipts/);
  await expect(outcomes(page)).toHaveText(["executed", "executed"]);
  await expect(page.getByRole("region", { name: "Your orders" }).getByRole("listitem")).toHaveCount(3);
  await expectAccessible(page);
});

test("a newcomer on a keyboard sends the double click with one button", async ({ page }) => {
  await page.goto("/");
  await expect(button(page, "Double-click for me")).toBeEnabled();
  await button(page, "Double-click for me").press("Enter");
  await expect(counts(page)).toHaveText(/2 attempts.*1 order/);
});

test("ten clicks against a slow server leave one order (magento2#10767)", async ({ page }) => {
  const keys = await openCheckout(page);
  const held = [];
  await page.route(CREATE, (route) => held.push(route));
  await button(page, "Place order").click({ clickCount: 10 });
  await expect.poll(() => held).toHaveLength(10);
  await Promise.all(held.map((route) => route.continue()));

  await expect(outcomes(page)).toHaveCount(10);
  await expectOneOrder(page, keys);
});

test("Enter held down leaves one order", async ({ page }) => {
  const keys = await openCheckout(page);
  await page.getByLabel("Name").focus();
  for (let repeat = 0; repeat < 5; repeat++) await page.keyboard.down("Enter");

  await expect(outcomes(page)).toHaveCount(5);
  await expectOneOrder(page, keys);
});

test("a slow second click replays, and only 'Place another order' starts a new submission", async ({
  page,
}) => {
  const keys = await openCheckout(page);
  const { x, y } = await centreOf(button(page, "Place order"));
  await page.mouse.click(x, y);
  await expect(confirmation(page)).toBeVisible();
  await page.mouse.click(x, y);

  await expect(outcomes(page)).toHaveText(["executed", "replayed"]);
  await expectOneOrder(page, keys);

  await button(page, "Place another order").click();
  await button(page, "Place order").click();
  await expect.poll(() => orders(page)).toHaveLength(2);
  expect(new Set(keys).size).toBe(2);
});
