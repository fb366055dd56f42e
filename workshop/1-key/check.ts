import { insist } from "../rig/failure";
import { expectReplay, type Checks } from "../rig/rig";

export const checks: Checks = {
  async "A new key places a new order"(rig) {
    const shop = await rig.startShop();
    await shop.send({ key: "a" });
    await shop.send({ key: "b" });
    await rig.expectOrders(2, "for two keys.", "People do buy the same thing twice. Go by the key alone.");
  },

  async "The same key gets the same order"(rig) {
    const shop = await rig.startShop();
    const first = await shop.send({ key: "a" });
    const again = await shop.send({ key: "a" });
    await rig.expectOrders(
      1,
      "for one key: the retry ran the resolver again.",
      "Keep the answer after next(), and look for it before next().",
    );
    insist(
      again.status !== 409,
      "The first attempt had finished, but the retry was answered 409: the key has no answer.",
      "Store the answer after next(), and await that write.",
    );
    expectReplay(first, again, "Store JSON.stringify(result.data), and return replay() of that text.");
  },

  async "A request with no key is refused"(rig) {
    const shop = await rig.startShop();
    const { status } = await shop.send({ key: undefined });
    const hint = "Throw a TRPCError with the code BAD_REQUEST, before next().";
    insist(status === 400, `A request with no key was answered ${status}, and not 400.`, hint);
    await rig.expectOrders(0, "for a request that was refused.", hint);
  },
};
