import * as previous from "../1-key/check";
import { onKeys } from "../harness/attempt";
import { expectOneWinner, expectOrders, expectReplay, placeOrder } from "../harness/expect";
import { A, type Checks } from "../harness/harness";

export const earlier: Checks = previous.checks;

export const checks: Checks = {
  async "Two attempts at once place one order"(harness) {
    const shop = await harness.startShop();
    await expectOneWinner(harness, [shop, shop], A);
  },

  async "A second server knows the key"(harness) {
    const first = await placeOrder(await harness.startShop(), { key: A });
    const again = await (await harness.startShop()).send({ key: A });
    const hint =
      onKeys(first).length < 2 &&
      "Each server has a memory of its own. Keep both the key and the answer in the IdempotencyKey table.";
    await expectOrders(1, "for one key that went to two servers.", hint);
    expectReplay(first, again, hint);
  },

  async "Two attempts at once on two servers place one order"(harness) {
    await expectOneWinner(harness, [await harness.startShop(), await harness.startShop()], A);
  },
};
