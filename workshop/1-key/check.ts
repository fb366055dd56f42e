import { onKeys, sequence } from "../harness/attempt";
import { db } from "../harness/database";
import { expectOrders, expectReplay, placeOrder } from "../harness/expect";
import { insist } from "../harness/failure";
import { A, B, type Checks } from "../harness/harness";
import { ROLL_BACK, STILL_RUNNING } from "../harness/hints";

export const checks: Checks = {
  async "A new key places a new order"(harness) {
    const shop = await harness.startShop();
    const first = await placeOrder(shop, { key: A });
    const second = await shop.send({ key: B });
    await expectOrders(
      2,
      "for two keys.",
      second.orderId === first.orderId && "People do buy the same thing twice. Go by the key's value.",
    );
  },

  async "The same key gets the same order"(harness) {
    const shop = await harness.startShop();
    const first = await placeOrder(shop, { key: A });
    const again = await shop.send({ key: A });
    await expectOrders(
      1,
      "for one key: the retry ran the resolver again.",
      onKeys(first).length === 0 &&
        "Keep the answer after `await next()`. Before next(), look for it and return its replay.",
    );
    insist(
      again.status !== 409,
      "The first attempt had finished, but the retry was answered 409.",
      onKeys(first).length === 1 && "Store the answer after next(), and await that write.",
    );
    expectReplay(first, again);

    const other = await placeOrder(shop, { key: B });
    const [lateRetry, otherRetry] = [await shop.send({ key: A }), await shop.send({ key: B })];
    await expectOrders(2, "for two keys that took turns.");
    expectReplay(first, lateRetry);
    expectReplay(other, otherRetry);
  },

  async "A request with no key is refused"(harness) {
    const { status, ranResolver } = await (await harness.startShop()).send({ key: undefined });
    const hint = "Throw a TRPCError with the code BAD_REQUEST, before next().";
    insist(status === 400, `A request with no key was answered ${status}, and not 400.`, hint);
    insist(!ranResolver, "A request with no key was refused, but only after the resolver had run.", hint);
  },

  async "A failure is never answered as a success"(harness) {
    const shop = await harness.startShop({ throwAt: "before the order" });
    const first = await shop.send({ key: A });
    insist(
      first.status !== 200,
      "The resolver failed and there is no order, but the attempt was answered 200.",
    );
    const emptyRow = (await db.idempotencyKey.count({ where: { answer: null } })) > 0;
    const retry = await shop.send({ key: A });
    const inTransaction = sequence(first).includes("COMMIT");
    insist(
      retry.status !== 200,
      "The resolver failed and there is no order, but the retry was answered 200 with no order.",
      !retry.ranResolver &&
        (inTransaction ? ROLL_BACK : emptyRow ? STILL_RUNNING : "Keep an answer only if `result.ok`."),
    );
  },
};
