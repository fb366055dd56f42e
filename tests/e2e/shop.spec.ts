import { expect, expectAccessible, test } from "./fixtures";
import { button, confirmation, openCheckout, orders } from "./shopper";

test("errors stand beside their fields, and nothing is sent or lost", async ({ page }) => {
  const keys = await openCheckout(page);
  await page.getByLabel("Email").fill("zoe at example.com");
  await page.getByLabel("Address").fill("  ");
  await button(page, "Remove one Camp mug").click();
  await button(page, "Remove one Dot-grid notebook").click();
  await button(page, "Place order").click();

  await expect(page.getByLabel("Email")).toHaveAccessibleDescription(/like name@example.com/);
  await expect(page.getByLabel("Address")).toHaveAccessibleDescription("Enter your address.");
  await expect(page.getByText("Add at least one product.")).toBeVisible();
  await expect(page.getByLabel("Email")).toHaveValue("zoe at example.com");
  await expectAccessible(page);
  expect(keys).toEqual([]);
});

test("an order goes from pending to paid, and its receipt shows the name as text", async ({ page }) => {
  await openCheckout(page);
  await page.getByLabel("Name").fill("  <b>Zoë</b> ");
  await button(page, "Add one Cedar pencils").dblclick();
  await expect(page.getByText("$43.00")).toBeVisible();
  await button(page, "Place order").click();

  await expect(page.getByText("Paid. Your receipt")).toBeVisible();
  expect(await orders(page)).toMatchObject([{ status: "paid", totalCents: 4300 }]);
  await page.getByRole("link", { name: "Inbox" }).click();
  await expect(page.getByText("Hello <b>Zoë</b>,")).toBeVisible();
  await expectAccessible(page);
});

test("two declines and then another card leave one paid order (woocommerce-gateway-stripe#541)", async ({
  page,
}) => {
  await openCheckout(page);
  await page.getByLabel("Test card").selectOption("pm_card_visa_chargeDeclined");
  await button(page, "Place order").click();
  await expect(page.getByText("Your card was declined.")).toBeVisible();
  await expectAccessible(page);

  await page.getByLabel("Another card").selectOption("pm_card_visa_chargeDeclinedInsufficientFunds");
  await button(page, "Pay with this card").click();
  await expect(page.getByText("Your card has insufficient funds.")).toBeVisible();
  await page.getByLabel("Another card").selectOption("pm_card_visa");
  await button(page, "Pay with this card").dblclick();

  await expect(page.getByRole("status", { name: "Counts" })).toHaveText(/1 order.*1 charge.*1 receipt/);
  await expect(page.getByText("Paid. Your receipt")).toBeVisible();
  expect(await orders(page)).toMatchObject([{ status: "paid" }]);
});

test("after 'sold out', the next submit is a new submission", async ({ page }) => {
  const keys = await openCheckout(page);
  await button(page, "Add one Brass hourglass").click();
  const customer = { name: "Rival", email: "rival@example.com", address: "Next door" };
  const data = { items: [{ productId: "hourglass", quantity: 5 }], customer, paymentMethod: "pm_card_visa" };
  await page.request.post("/api/orders", { data, headers: { "Idempotency-Key": "rival" } });

  await button(page, "Place order").click();
  await expect(page.getByText("Brass hourglass has sold out.")).toBeVisible();
  await expect(page.getByText("Sold out", { exact: true })).toBeVisible();

  await page.getByRole("switch", { name: "Protection" }).uncheck();
  await button(page, "Place order").click();
  await expect(page.getByRole("table", { name: "Attempts" })).toHaveText(/412.*rejected/);
  await page.getByRole("switch", { name: "Protection" }).check();

  await button(page, "Remove one Brass hourglass").click();
  await button(page, "Place order").click();

  await expect(confirmation(page)).toBeVisible();
  expect(new Set(keys).size).toBe(3);
});

test("the sample details fit their fields at phone, tablet and laptop widths", async ({ page }) => {
  await openCheckout(page);
  const cutOff = (fields) => fields.filter((field) => field.scrollWidth > field.clientWidth).length;
  for (const width of [320, 390, 420, 440, 760, 820, 1120, 1200, 1280, 1366]) {
    await page.setViewportSize({ width, height: 800 });
    expect(await page.getByRole("textbox").evaluateAll(cutOff), `at ${width} px`).toBe(0);
  }
});
