import * as previous from "../1-key/check";
import { insist } from "../rig/failure";
import { expectReplay, type Checks } from "../rig/rig";

export const earlier: Checks = previous.checks;

export const checks: Checks = {
  async "Two attempts at once place one order"(rig) {
    const shop = await rig.startShop({ together: 2 });
    const answers = await Promise.all([shop.send({ key: "a" }), shop.send({ key: "a" })]);
    await rig.expectOrders(
      1,
      "for one key: both attempts looked before either wrote.",
      "Insert the key before next(), and let the database say who was first.",
    );
    for (const { status, orderId } of answers) {
      insist(
        orderId !== undefined || status === 409,
        `One attempt was answered ${status} with no order: it found the key before the answer was stored.`,
        "If the row has no answer yet, throw a TRPCError with the code CONFLICT.",
      );
    }
  },

  async "A second server knows the key"(rig) {
    const [one, other] = [await rig.startShop(), await rig.startShop()];
    const first = await one.send({ key: "a" });
    const again = await other.send({ key: "a" });
    const hint = "Keep both the key and the answer in the IdempotencyKey table.";
    await rig.expectOrders(1, "for one key: each server has a memory of its own.", hint);
    expectReplay(first, again, hint);
  },
};
