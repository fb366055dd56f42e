import { idempotent } from "../4-reuse/solution";
import { insist, plural } from "../rig/failure";
import { createTab, type Checkout, type Status, type Tab } from "../rig/page";
import type { Checks, Rig } from "../rig/rig";
import { TWO_MUGS } from "../rig/shop";

/** The server is step 4's solution, so every extra order here is the client's doing. */
async function visit(rig: Rig, answersToLose = 0): Promise<{ tab: Tab; checkout: Checkout }> {
  const tab = createTab(rig, await rig.startShop({ idempotent }));
  tab.answersToLose = answersToLose;
  return { tab, checkout: await tab.open() };
}

function expectStatus(found: Status, wanted: Status, hint: string): void {
  insist(found === wanted, `submit() returned "${found}", and not "${wanted}".`, hint);
}

export const checks: Checks = {
  async "A double click places one order"(rig) {
    const { checkout } = await visit(rig);
    await Promise.all([checkout.submit(TWO_MUGS), checkout.submit(TWO_MUGS)]);
    await rig.expectOrders(
      1,
      "for one double click: each click made a key of its own.",
      "Save the submission before the first await, so that the second click finds it.",
    );
  },

  async "A slow second click places one order"(rig) {
    const { checkout } = await visit(rig);
    await checkout.submit(TWO_MUGS);
    await checkout.submit(TWO_MUGS);
    await rig.expectOrders(
      1,
      "for one slow double click: the key was gone when the second click came.",
      "Keep the submission after success.",
    );
  },

  async "A lost answer is retried with the same key"(rig) {
    const { checkout } = await visit(rig, 2);
    const status = await checkout.submit(TWO_MUGS);
    await rig.expectOrders(1, "for one click: each retry had a new key.", "Retry the same submission.");
    expectStatus(status, "placed", 'Two answers were lost. Retry while the status is "unknown".');
  },

  async "Retries pause, and come to an end"(rig) {
    const { tab, checkout } = await visit(rig, Infinity);
    expectStatus(await checkout.submit(TWO_MUGS), "unknown", "No answer came, so there may be an order.");
    const pauses = tab.pausesMs.filter((ms) => ms > 0).length;
    insist(
      pauses >= tab.attempts - 1,
      `${plural(tab.attempts, "attempt")} with ${plural(pauses, "pause")} between them.`,
      "Await sleep(delayMs) before each retry.",
    );
  },

  async "After a reload and an edit, the first submission is settled first"(rig) {
    const { tab, checkout } = await visit(rig, Infinity);
    await checkout.submit(TWO_MUGS);
    tab.answersToLose = 0;
    const status = await (await tab.open()).submit({ ...TWO_MUGS, mugs: 5 });
    await rig.expectOrders(
      1,
      "after a reload: the first was placed, and its key was forgotten.",
      'Keep the submission in `saved`, even when the status is "unknown".',
    );
    expectStatus(status, "placed", "Send the saved input with the saved key. Other input is refused.");
  },

  async "After a rejection, the corrected input goes through"(rig) {
    const { tab, checkout } = await visit(rig);
    expectStatus(await checkout.submit({ ...TWO_MUGS, mugs: 0 }), "rejected", "A 400 is a final answer.");
    insist(tab.attempts === 1, `A 400 was sent ${tab.attempts} times.`, 'Retry only on "unknown".');
    expectStatus(await checkout.submit(TWO_MUGS), "placed", "Clear the saved submission on a rejection.");
  },

  async '"Place another order" places another order'(rig) {
    const { checkout } = await visit(rig);
    await checkout.submit(TWO_MUGS);
    checkout.startAnother();
    await checkout.submit(TWO_MUGS);
    await rig.expectOrders(
      2,
      "for two purchases: the second was taken for a retry.",
      "Clear the saved submission in startAnother().",
    );
  },
};
