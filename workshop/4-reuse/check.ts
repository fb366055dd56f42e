import * as previous from "../3-crash/check";
import { insist } from "../rig/failure";
import { expectReplay, type Checks, type Rig } from "../rig/rig";
import { TWO_MUGS, type Attempt } from "../rig/shop";

export const earlier: Checks = { ...previous.earlier, ...previous.checks };

async function expectRefusal(rig: Rig, change: Partial<Attempt>, ifReplayed: string): Promise<void> {
  const shop = await rig.startShop();
  const first = await shop.send({ key: "a" });
  const { status, orderId } = await shop.send({ key: "a", ...change });
  insist(
    orderId !== first.orderId,
    ifReplayed,
    "Store a fingerprint of the path and the input, and compare it before you replay.",
  );
  insist(
    status === 422,
    `The reused key was answered ${status}, and not 422.`,
    "Throw a TRPCError with the code UNPROCESSABLE_CONTENT.",
  );
}

export const checks: Checks = {
  "The same key with other input is refused": (rig) =>
    expectRefusal(
      rig,
      { input: { ...TWO_MUGS, mugs: 5 } },
      "The guest asked for 5 mugs and was told yes, but the order is for 2.",
    ),

  "The same key on another procedure is refused": (rig) =>
    expectRefusal(rig, { procedure: "sendGift" }, "order.sendGift was sent the answer of order.create."),

  async "The same input with its fields in another order is a retry"(rig) {
    const shop = await rig.startShop();
    const first = await shop.send({ key: "a", input: { mugs: 2, address: "1 Mill Lane" } });
    const again = await shop.send({ key: "a", input: { address: "1 Mill Lane", mugs: 2 } });
    expectReplay(first, again, "JSON.stringify depends on the order of fields. fingerprint() sorts them.");
  },

  async "The same key from another guest is another order"(rig) {
    const shop = await rig.startShop();
    const first = await shop.send({ key: "a", guest: "first" });
    const second = await shop.send({ key: "a", guest: "second" });
    const hint = "Use ctx.guestId as the row's scope.";
    insist(second.orderId !== first.orderId, "One guest was sent another's order, address and all.", hint);
    await rig.expectOrders(2, "for two guests: one guest's key got in the other's way.", hint);
  },
};
