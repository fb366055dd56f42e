import * as previous from "../2-race/check";
import { insist } from "../rig/failure";
import { PLANTED_ERROR } from "../rig/router";
import type { Checks, Rig } from "../rig/rig";
import type { ShopOptions } from "../rig/shop";

export const earlier: Checks = { ...previous.earlier, ...previous.checks };

/** The first attempt meets the fault, and the retry goes to a healthy server. */
async function retryAfter(rig: Rig, fault: Partial<ShopOptions>, hint: string): Promise<void> {
  await (await rig.startShop(fault)).send({ key: "a" });
  const { status, orderId } = await (await rig.startShop()).send({ key: "a" });
  insist(
    orderId !== undefined,
    `The retry got ${status} and no order, as it always will: the key was committed without its answer.`,
    hint,
  );
  await rig.expectOrders(1, "for one key: the first order was committed without its key.", hint);
}

const ONE_TRANSACTION = "Commit the key, the order and the answer in one transaction.";

export const checks: Checks = {
  "A retry works after a crash before the order is written": (rig) =>
    retryAfter(rig, { crashAt: "before the order" }, ONE_TRANSACTION),

  "A retry works after a crash after the order is written": (rig) =>
    retryAfter(rig, { crashAt: "after the order" }, ONE_TRANSACTION),

  "A retry works after a crash after the commit": (rig) =>
    retryAfter(rig, { crashAt: "after the commit" }, "Store the answer inside the transaction too."),

  "A retry works after the resolver throws": (rig) =>
    retryAfter(
      rig,
      { afterOrder: () => Promise.reject(PLANTED_ERROR) },
      "next() does not throw, it returns { ok: false, error }. Throw that error to roll back.",
    ),
};
