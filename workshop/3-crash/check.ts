import * as previous from "../2-race/check";
import { sequence, type Attempt } from "../harness/attempt";
import { db } from "../harness/database";
import { expectOrders, expectReplay } from "../harness/expect";
import { insist } from "../harness/failure";
import { A, type Checks, type Harness } from "../harness/harness";
import { ROLL_BACK } from "../harness/hints";
import type { ServerOptions } from "../harness/server";

export const earlier: Checks = { ...previous.earlier, ...previous.checks };

const ONE_TRANSACTION = "Commit the key, the order and the answer in one transaction.";

/** The first attempt meets the fault, and the retry goes to a healthy server. */
async function retryAfter(
  harness: Harness,
  fault: ServerOptions,
  hintFor: (first: Attempt) => string | false,
): Promise<void> {
  const first = await (await harness.startShop(fault)).send({ key: A });
  const hint = hintFor(first);
  const stuck = (await db.idempotencyKey.count({ where: { answer: null } })) > 0;
  const ordered = (await db.order.count()) > 0;

  const shop = await harness.startShop();
  const retry = await shop.send({ key: A });
  insist(
    retry.orderId !== undefined,
    `The retry got ${retry.status} and no order${stuck ? ": the key was committed without its answer" : ""}.`,
    stuck && hint,
  );
  await expectOrders(1, "for one key: the first order was committed, and the retry placed another.", hint);
  insist(!(fault.throwAt && ordered), "The resolver failed halfway, and its order was committed.", hint);
  expectReplay(retry, await shop.send({ key: A }));
}

export const checks: Checks = {
  "A retry works after a crash before the order is written": (harness) =>
    retryAfter(harness, { crashAt: "before the order" }, () => ONE_TRANSACTION),

  "A retry works after a crash after the order is written": (harness) =>
    retryAfter(harness, { crashAt: "after the order" }, () => ONE_TRANSACTION),

  "A retry works after a crash after the commit": (harness) =>
    retryAfter(harness, { crashAt: "after the commit" }, (first) =>
      /INSERT IdempotencyKey.*INSERT Order, COMMIT/.test(sequence(first))
        ? "Store the answer inside the transaction too."
        : ONE_TRANSACTION,
    ),

  "A retry works after the resolver throws": (harness) =>
    retryAfter(
      harness,
      { throwAt: "after the order" },
      (first) => /INSERT Order.*COMMIT/.test(sequence(first)) && ROLL_BACK,
    ),
};
