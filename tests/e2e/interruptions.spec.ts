import { expect, expectAccessible, test } from "./fixtures";
import {
  afterTheWork,
  button,
  centreOf,
  confirmation,
  CREATE,
  expectOneOrder,
  loseAnswer,
  openCheckout,
  orders,
  placeUnanswered,
  useUpRetries,
} from "./shopper";

test("a lost answer and a gateway's page are retried with one key (stripe-php#637)", async ({ page }) => {
  const keys = await openCheckout(page);
  const gateway = (route) =>
    route.fulfill({ status: 502, contentType: "text/html", body: "<h1>Bad Gateway</h1>" });
  const faults = [loseAnswer, afterTheWork(gateway)];
  await page.route(CREATE, (route) => faults.shift()(route), { times: 2 });
  await button(page, "Place order").click();

  await expectOneOrder(page, keys);
  expect(keys).toHaveLength(3);
});

test("a timeout and then a 409 end on success (stripe-ruby#431)", async ({ page }) => {
  const keys = await openCheckout(page);
  const data = {
    httpStatus: 409,
    idempotency: { kind: "refusal", reason: "in-progress", retryAfterSeconds: 1 },
  };
  const conflict = {
    status: 409,
    json: { error: { json: { message: "Still running", code: -32009, data } } },
  };
  const faults = [afterTheWork(() => {}), (route) => route.fulfill(conflict)];
  await page.route(CREATE, (route) => faults.shift()(route), { times: 2 });
  await button(page, "Place order").click();

  await expect.poll(() => keys, { timeout: 40_000 }).toHaveLength(3);
  await expectOneOrder(page, keys);
});

test("when the retries are used up the page says so, and one button resends", async ({ page }) => {
  await page.clock.install();
  const keys = await openCheckout(page);
  await page.route(CREATE, loseAnswer);
  await button(page, "Place order").click();
  await useUpRetries(page);

  expect(keys).toHaveLength(6);
  await expect(page.getByLabel("Name")).not.toBeEditable();
  await page.unroute(CREATE);
  const { x, y } = await centreOf(button(page, "Send it again"));
  await page.mouse.click(x, y);
  await expectOneOrder(page, keys);

  // "Place another order" has not come in under the pointer.
  await page.mouse.click(x, y);
  await expect(confirmation(page)).toBeVisible();
});

test("a reload in flight resumes with the same key and input (mozilla/fxa#6553)", async ({ page }) => {
  const keys = await openCheckout(page);
  await page.getByLabel("Name").fill("Zoë Müller");
  await placeUnanswered(page);
  await page.reload();

  await expectOneOrder(page, keys);
  await expect(page.getByLabel("Name")).toHaveValue("Zoë Müller");
  await expect(page.getByRole("table", { name: "Attempts" })).toHaveText(/lost.*replayed/);
});

test("the back button resumes the submission", async ({ page }) => {
  const keys = await openCheckout(page);
  await placeUnanswered(page);
  await page.goto("/inbox");
  await page.goBack();
  await expectOneOrder(page, keys);
});

test("a duplicated tab resumes the same submission", async ({ page }) => {
  const keys = await openCheckout(page);
  await placeUnanswered(page);
  // Like "Duplicate tab", `open` copies the session's storage.
  const [twin] = await Promise.all([page.waitForEvent("popup"), page.evaluate("void open('/')")]);
  await expectOneOrder(twin, keys);
});

test("offline, the page says so and resumes by itself (TanStack/query#9769)", async ({ page, context }) => {
  const keys = await openCheckout(page);
  await context.setOffline(true);
  await button(page, "Place order").click();
  await expect(page.getByText("You are offline")).toBeVisible();
  await expectAccessible(page);

  await context.setOffline(false);
  await expectOneOrder(page, keys);
});

test("a submission older than the retention is not resent: the page asks", async ({ page }) => {
  const keys = await openCheckout(page);
  await placeUnanswered(page);
  await page.clock.install({ time: Date.now() + 25 * 60 * 60 * 1000 });
  await page.reload();

  await expect(page.getByText("too old to send again")).toBeVisible();
  await expect(page.getByRole("region", { name: "Your orders" }).getByRole("listitem")).toHaveCount(1);
  await button(page, "start afresh").click();
  await expect(page.getByLabel("Name")).toBeEditable();
  expect(keys).toHaveLength(1);
});

test("another guest's submission is not resent, by this page or the next", async ({ page, context }) => {
  const keys = await openCheckout(page);
  await placeUnanswered(page);
  await context.clearCookies();
  await page.request.get("/");

  const [refused] = await Promise.all([page.waitForResponse(CREATE), button(page, "Place order").click()]);
  expect(refused.status()).toBe(401);
  await page.reload();

  await expect(page.getByText("belongs to another guest")).toBeVisible();
  await expect(page.getByText(/Look through your orders|I have checked/)).toHaveCount(0);
  expect(new Set(keys).size).toBe(1);
  expect(await orders(page)).toEqual([]);
});

for (const [without, script] of [
  [
    "storage",
    `Object.defineProperty(window, "sessionStorage", { get() { throw new DOMException("", "SecurityError") } })`,
  ],
  [
    "crypto.randomUUID (sourcelens#379)",
    "delete Crypto.prototype.randomUUID; delete Crypto.prototype.subtle",
  ],
]) {
  test(`a double click leaves one order without ${without}`, async ({ page }) => {
    await page.addInitScript(script);
    const keys = await openCheckout(page);
    await button(page, "Place order").dblclick();
    await expectOneOrder(page, keys);
    expect(keys).toHaveLength(2);
  });
}
