import { clock } from "../harness/clock";
import { db } from "../harness/database";
import { insist, plural } from "../harness/failure";
import { A, B, type Checks, type Harness } from "../harness/harness";
import { openPayingShop, untilLateEvening, type JobFault, type PayingShop } from "../harness/payments";

const STABLE_KEY = "Send the provider a key that every run of the job works out the same way.";
const OWN_KEY = "Each payment needs a key of its own. Derive it from the payment's id.";

/** Counts what the provider has charged, and holds the shop's payments against that. */
async function expectCharges(
  shop: PayingShop,
  count: number,
  why: string,
  hint?: string | false,
): Promise<void> {
  const { calls } = shop.provider;
  const charges = calls.filter(({ charged }) => charged).length;
  insist(
    calls.every(
      (call) =>
        !call.key || calls.every(({ key, paymentId }) => key !== call.key || paymentId === call.paymentId),
    ),
    `${plural(charges, "charge")} ${why} Two payments were sent with one key, so the second was taken for a retry.`,
    OWN_KEY,
  );
  insist(charges > 0, "No card was charged.", !shop.hasRunJob() && "Enqueue a job for the payment.");
  insist(charges === count, `${plural(charges, "charge")} ${why}`, hint);

  for (const { id, status } of await db.payment.findMany()) {
    const wanted = calls.some(({ paymentId, charged }) => paymentId === id && charged)
      ? "succeeded"
      : "declined";
    insist(
      status === wanted,
      `The provider has a payment as "${wanted}", and the shop has it as "${status}".`,
    );
  }
}

async function expectOneChargeAfter(harness: Harness, fault: JobFault): Promise<void> {
  clock.jump(untilLateEvening());
  const shop = openPayingShop(harness);
  await shop.order(A);
  await shop.runJobs(fault);
  const keys = shop.provider.calls.map(({ key }) => key);
  const cause = keys.includes(undefined) ? "no key" : "another key";
  await expectCharges(
    shop,
    1,
    `for one order: the job ran again, and the provider got ${cause}.`,
    STABLE_KEY,
  );
}

export const checks: Checks = {
  async "Two orders are two charges"(harness) {
    const shop = openPayingShop(harness);
    await shop.order(A);
    await shop.order(B);
    // A busy shop makes two payments in one millisecond, so the time is no key.
    await db.payment.updateMany({ data: { createdAt: new Date() } });
    await shop.runJobs();
    await expectCharges(shop, 2, "for two orders.");
  },

  async "A crash before the commit, then a retry, is one charge"(harness) {
    const shop = openPayingShop(harness);
    await shop.order(A, { crashAt: "after the order" });
    const chargedEarly = shop.provider.calls.length > 0;
    await shop.order(A);
    await shop.runJobs();
    await expectCharges(
      shop,
      1,
      chargedEarly
        ? "for one order: the first order rolled back, and its charge could not."
        : "for one order.",
      chargedEarly && "Do not call the provider inside the transaction. Enqueue a job.",
    );
  },

  "A lost answer from the provider is one charge": (harness) => expectOneChargeAfter(harness, "answer lost"),

  "A lost request to the provider is one charge": (harness) => expectOneChargeAfter(harness, "request lost"),

  "A worker that dies after the charge leaves one charge": (harness) =>
    expectOneChargeAfter(harness, "worker dies"),

  async "Two workers that run one job at once make one charge"(harness) {
    const shop = openPayingShop(harness);
    await shop.order(A);
    for (const paymentId of await shop.takeJobs()) await shop.runJobTwiceAtOnce(paymentId);
    await expectCharges(shop, 1, "for one order: the two workers did not send the same key.", STABLE_KEY);
  },

  async "After a declined card, a second try is charged"(harness) {
    const shop = openPayingShop(harness);
    shop.provider.cardsToDecline = 1;
    await shop.order(A);
    await shop.runJobs();
    await shop.payAgain();
    await shop.runJobs();
    await expectCharges(shop, 1, "for one good card.");
    insist(
      shop.provider.calls.every(({ key }) => key),
      "A charge was sent with no key.",
      STABLE_KEY,
    );
  },
};
