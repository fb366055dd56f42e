// However slowly one spot is tapped, the taps do one thing: no other control moves under the finger.
import { expect, test } from "./fixtures";
import { button, centreOf, checkout, confirmation, DECLINED, openCheckout, orders } from "./shopper";

test.use({ hasTouch: true });

/** Scrolls until the control's lower edge is `gap` pixels above the screen's, and returns its centre. */
async function placeAboveEdge(control, gap) {
  await control.evaluate((element, gap) => {
    element.scrollIntoView({ block: "end" });
    element.ownerDocument.defaultView.scrollBy(0, gap);
  }, gap);
  return centreOf(control);
}

/** Taps three times. Before each further tap the page has settled on `words`, and its timers have run. */
async function tapSlowly(page, { x, y }, words) {
  for (let tap = 0; tap < 3; tap++) {
    await page.touchscreen.tap(x, y);
    await expect(checkout(page).getByText(words)).toBeVisible();
    await page.clock.runFor(2000);
  }
}

/** The label of the button that a tap would press, if any. */
const buttonAt = (page, { x, y }) =>
  page.evaluate(`document.elementFromPoint(${x}, ${y})?.closest("button")?.textContent`);

for (const [width, height] of [
  [390, 720],
  [1280, 540],
]) {
  test.describe(`at ${width}×${height}`, () => {
    test.use({ viewport: { width, height } });
    test.beforeEach(({ page }) => page.clock.install());

    for (const [card, words] of [
      ["pm_card_visa", "Paid. Your receipt"],
      [DECLINED, "Your card was declined."],
    ]) {
      test(`slow taps on 'Place order' at the bottom edge send one order, with ${card}`, async ({ page }) => {
        const keys = await openCheckout(page);
        await page.getByLabel("Test card").selectOption(card);
        await tapSlowly(page, await placeAboveEdge(button(page, "Place order"), 40), words);

        await expect(confirmation(page)).toBeInViewport({ ratio: 0.99 });
        expect(keys).toEqual([keys[0], keys[0], keys[0]]);
        expect(await orders(page)).toMatchObject([{ cardsTried: 1 }]);
      });
    }

    test("no button takes the place of 'Pay with this card' or of 'Place another order'", async ({
      page,
    }) => {
      await openCheckout(page);
      await page.getByLabel("Test card").selectOption(DECLINED);
      await button(page, "Place order").click();

      for (const [name, isDone] of [
        ["Pay with this card", () => expect(page.getByText("is in your inbox")).toBeVisible()],
        ["Place another order", () => expect(page.getByLabel("Name")).toBeEditable()],
      ]) {
        // As far down as the page goes, where a page that got shorter would slide down the screen.
        await button(checkout(page), name).evaluate((element) => {
          element.style.scrollMarginTop = "100px";
          element.scrollIntoView();
        });
        const spot = await centreOf(button(checkout(page), name));
        const before = await centreOf(button(page, "Place order"));
        await page.touchscreen.tap(spot.x, spot.y);
        await isDone();

        expect(await centreOf(button(page, "Place order"))).toEqual(before);
        for (const x of [before.x, spot.x]) expect(await buttonAt(page, { ...spot, x })).toBeUndefined();
      }
    });
  });
}
