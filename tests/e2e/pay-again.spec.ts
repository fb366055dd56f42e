import { expect, test } from "./fixtures";
import {
  button,
  centreOf,
  checkout,
  confirmation,
  counts,
  DECLINED,
  openCheckout,
  orderElsewhere,
  orderList,
  orders,
  PAY,
  placeDeclined,
} from "./shopper";

// Another file sells out the same product, so this one has a server of its own.
test.use({ settings: { LAB: "on" } });

test("the same declined card is a new try each time, and a double click is one (checkout-woocommerce-plugin#361)", async ({
  page,
}) => {
  await openCheckout(page);
  await placeDeclined(page);
  await page.getByLabel("Another card").selectOption("pm_card_visa_chargeDeclinedInsufficientFunds");
  await button(page, "Pay with this card").click();
  await expect(page.getByText("Try 2: Your card has insufficient funds.")).toBeVisible();

  // The decline comes back between the two clicks of this double click.
  const { x, y } = await centreOf(button(page, "Pay with this card"));
  await page.mouse.click(x, y);
  await expect(page.getByText("Try 3: Your card has insufficient funds.")).toBeVisible();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });

  await page.getByLabel("Another card").selectOption("pm_card_visa");
  await button(page, "Pay with this card").click();
  await expect.poll(() => orders(page)).toMatchObject([{ status: "paid", cardsTried: 4 }]);
});

test("after a decline, 'Place order' looks spent, and says why it orders nothing", async ({ page }) => {
  await openCheckout(page);
  await placeDeclined(page);
  await expect(button(page, "Place order")).not.toHaveClass(/primary/);
  await button(page, "Place order").click();
  await expect(checkout(page)).toContainText("Already placed");
  expect(await orders(page)).toHaveLength(1);
});

test("an order on an older page is followed from its new card to 'Paid'", async ({ page }) => {
  await page.goto("/");
  const { number } = await orderElsewhere(page, { paymentMethod: DECLINED });
  for (let count = 0; count < 20; count++) await orderElsewhere(page);
  await page.reload();
  await button(page, "Show older orders").click();

  const card = orderList(page)
    .getByRole("listitem")
    .filter({ hasText: `#${number} ·` });
  await button(card, "Pay with this card").click();
  await expect(card.getByText("Paid", { exact: true })).toBeVisible();
});

test("the card that worked is the card of the next order, also after a reload", async ({ page }) => {
  await openCheckout(page);
  await placeDeclined(page);
  await button(page, "Pay with this card").click();
  await expect(page.getByText("Paid. Your receipt")).toBeVisible();
  await expect(page.getByLabel("Test card")).toHaveValue("pm_card_visa");

  await page.reload();
  await button(page, "Place another order").click();
  await button(page, "Place order").click();
  await expect
    .poll(() => orders(page))
    .toMatchObject([{ status: "paid", cardsTried: 1 }, { status: "paid" }]);
});

test("a window that shows a decline catches up when a second window pays", async ({ page, context }) => {
  await openCheckout(page);
  await placeDeclined(page);
  const second = await context.newPage();
  await second.goto("/");
  await button(second, "Pay with this card").click();

  await expect(checkout(page)).toContainText("Paid. Your receipt");
  await expect(counts(page)).toHaveText(/1 order.*1 charge.*1 receipt/);
  await expect(page.getByLabel("Test card")).toHaveValue("pm_card_visa");
});

test("a failed order that another tab has paid, and that cannot be read, is shown as unread", async ({
  page,
}) => {
  await page.goto("/");
  const { id } = await orderElsewhere(page, { paymentMethod: DECLINED });
  await expect.poll(() => orders(page)).toMatchObject([{ status: "payment_failed" }]);
  await page.reload();
  await expect(button(page, "Pay with this card")).toBeVisible();
  await page.route(/order\.(byId|list)/, (route) => route.abort());
  const data = { json: { orderId: id, paymentMethod: "pm_card_visa" } };
  await page.request.post("/api/trpc/order.pay", { data, headers: { "Idempotency-Key": "other-tab" } });

  await button(page, "Pay with this card").click();

  await expect(orderList(page)).toContainText("Another tab tried a card");
  await expect(orderList(page)).toContainText("We cannot read this order just now");
});

test("a cancelled payment leaves the order failed, also when it cannot be read", async ({ page }) => {
  await openCheckout(page);
  await placeDeclined(page);
  await page.route(/order\.(byId|watch|list)/, (route) => route.abort());
  await page.route(PAY, (route) =>
    route.request().headers()["idempotency-cancel"] ? route.continue() : route.abort(),
  );
  await button(page, "Pay with this card").click();

  await button(page, "Cancel this payment").click();

  await expect(checkout(page)).toContainText("We cannot read this order just now");
  await expect(orderList(page)).toContainText("Payment failed");
  await expect(button(page, "Pay with this card")).toBeVisible();
});

test("when a product has sold out since the decline, the rest can be ordered", async ({ page }) => {
  await openCheckout(page);
  await button(page, "Add one Brass hourglass").click();
  await placeDeclined(page);
  await orderElsewhere(page, { items: [{ productId: "hourglass", quantity: 5 }] });
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route(/product\.list/, (route) => held.then(() => route.continue()));

  await button(page, "Pay with this card").click();
  await expect(page.getByText("Brass hourglass has sold out. Nothing was charged.")).toBeVisible();
  // What is left is not known until the stock has been read again.
  await expect(button(page, "Put what is left in the basket")).toBeDisabled();
  release();
  await button(page, "Put what is left in the basket").click();
  await expect(page.getByText("Total for 2 items")).toBeVisible();
  await button(page, "Place order").click();

  await expect(confirmation(page)).toContainText("$30.00");
  await expect(page.getByText("Paid. Your receipt")).toBeVisible();
});
