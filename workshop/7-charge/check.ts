import { idempotent } from "../6-expiry/solution";
import { insist, plural } from "../rig/failure";
import type { Moment } from "../rig/life";
import { createProvider, DECLINED_CARD, NO_ANSWER, type Payments } from "../rig/provider";
import type { Checks, Rig } from "../rig/rig";
import type * as Solution from "./solution";

/** A shop that takes payments through the file under test, with a table for its queue. */
async function withPayments(rig: Rig) {
  const { db } = rig;
  const startPayment = await rig.load<typeof Solution.startPayment>("startPayment");
  const chargeJob = await rig.load<typeof Solution.chargeJob>("chargeJob");
  await db.$executeRaw`DROP TABLE IF EXISTS jobs`;
  await db.$executeRaw`CREATE TABLE jobs (id text)`;

  const provider = createProvider();
  const payments: Payments = {
    db,
    charge: provider.charge,
    enqueue: async (tx, id) => void (await tx.$executeRaw`INSERT INTO jobs VALUES (${id})`),
  };
  const runJob = (id: string): Promise<void> =>
    chargeJob(payments, id).catch((error: unknown) => {
      if (error !== NO_ANSWER) throw error;
      return runJob(id);
    });

  return {
    provider,
    runJob,
    async order(key: string, crashAt?: Moment) {
      const shop = await rig.startShop({
        idempotent,
        crashAt,
        afterOrder: (tx, order) => startPayment({ ...payments, db: tx }, order),
      });
      await shop.send({ key });
    },
    /** Runs the queue to its end, and counts what the provider has charged. */
    async expectCharges(count: number, why: string, hint: string) {
      for (const { id } of await db.$queryRaw<{ id: string }[]>`DELETE FROM jobs RETURNING id`)
        await runJob(id);
      insist(provider.charges > 0, "No card was charged.", "Enqueue a job for the payment.");
      insist(provider.charges === count, `${plural(provider.charges, "charge")} ${why}`, hint);
      const pending = await db.payment.count({ where: { status: "pending" } });
      insist(pending === 0, "A payment is still pending.", "Store what the provider said.");
    },
  };
}

const OWN_KEY = "Each payment needs a key of its own.";

export const checks: Checks = {
  async "Two orders are two charges"(rig) {
    const shop = await withPayments(rig);
    await shop.order("a");
    await shop.order("b");
    await shop.expectCharges(2, "for two orders.", OWN_KEY);
  },

  async "A crash before the commit, then a retry, is one charge"(rig) {
    const shop = await withPayments(rig);
    await shop.order("a", "after the order");
    await shop.order("a");
    await shop.expectCharges(
      1,
      "for one order: the first order rolled back, and its charge could not.",
      "Do not call the provider inside the transaction. Enqueue a job.",
    );
  },

  async "A lost answer from the provider is one charge"(rig) {
    const shop = await withPayments(rig);
    await shop.order("a");
    shop.provider.answersToLose = 1;
    await shop.expectCharges(
      1,
      "for one order: the job ran again, and the provider took it for a new payment.",
      "Send the provider a key that every run of the job works out the same way.",
    );
  },

  async "After a declined card, a second card is charged"(rig) {
    const shop = await withPayments(rig);
    await shop.order("a");
    const { orderId, amountCents } = await rig.db.payment.findFirstOrThrow();
    const declined = await rig.db.payment.create({
      data: { orderId, amountCents, paymentMethod: DECLINED_CARD },
    });
    await shop.runJob(declined.id);
    await shop.expectCharges(1, "for one good card.", OWN_KEY);
  },
};
