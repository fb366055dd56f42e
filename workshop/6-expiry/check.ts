import * as previous from "../4-reuse/check";
import type { Db } from "../kit";
import { insist } from "../rig/failure";
import { expectReplay, type Checks, type Rig } from "../rig/rig";

export const earlier: Checks = { ...previous.earlier, ...previous.checks };

/** Time passes by moving the rows into the past. */
async function pass({ db }: Rig, time: string): Promise<void> {
  await db.$executeRaw`
    UPDATE "IdempotencyKey"
    SET "createdAt" = "createdAt" - ${time}::interval, "expiresAt" = "expiresAt" - ${time}::interval`;
}

export const checks: Checks = {
  async "A retry the next morning gets the same order"(rig) {
    const shop = await rig.startShop();
    const first = await shop.send({ key: "a" });
    await pass(rig, "16 hours");
    const again = await shop.send({ key: "a" });
    const hint = "The laptop was closed from 17:00 to 09:00. Keep keys for longer than that.";
    await rig.expectOrders(1, "for one key: it had expired when the retry came.", hint);
    expectReplay(first, again, hint);
  },

  async "After a month the key counts as new, purged or not"(rig) {
    const shop = await rig.startShop();
    await shop.send({ key: "a" });
    await pass(rig, "31 days");
    const second = await shop.send({ key: "a" });
    await rig.expectOrders(
      2,
      "and no new one: an answer from 31 days ago was replayed.",
      "Give the row an expiry, and delete an expired row before you claim its key.",
    );
    expectReplay(second, await shop.send({ key: "a" }), "The new claim needs a new expiry.");
  },

  async "The purge deletes expired keys, and only those"(rig) {
    const shop = await rig.startShop();
    await shop.send({ key: "old" });
    await pass(rig, "31 days");
    await shop.send({ key: "fresh" });
    await (
      await rig.load<(db: Db) => Promise<void>>("purge")
    )(rig.db);

    const left = (await rig.db.idempotencyKey.findMany()).map(({ key }) => key);
    const hint = "In purge(), delete the rows whose expiresAt has passed.";
    insist(!left.includes("old"), "An expired key is still in the table.", hint);
    insist(left.includes("fresh"), "A live key was purged, so its retry would order again.", hint);
  },
};
