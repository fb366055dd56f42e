import { setTimeout as sleep } from "node:timers/promises";
import type { Db } from "../../server/db";
import type { WatchInput } from "../input";
import { findOrder, type Order } from "./order";

/** Shorter than any proxy's patience, and than the time that a stopping process gives its requests. */
const HOLD_MS = 3000;
/** Too short for a person to notice. */
const LOOK_EVERY_MS = 100;

/** Every waiting call wakes at one moment, so Prisma sends their reads as one query. */
let nextLook: Promise<void> | undefined;

/** A long poll for scripts: the order, once it differs from what the caller last saw, or after a few seconds. */
export async function watchOrder(db: Db, guestId: string, { id, ...seen }: WatchInput): Promise<Order> {
  const giveUpAt = performance.now() + HOLD_MS;
  for (;;) {
    const order = await findOrder(db, guestId, id);
    const { status, receiptStatus = order.receiptStatus, cardsTried = order.cardsTried } = seen;
    const isSame =
      status === order.status && receiptStatus === order.receiptStatus && cardsTried === order.cardsTried;
    if (!isSame || performance.now() > giveUpAt) return order;
    await (nextLook ??= sleep(LOOK_EVERY_MS).finally(() => (nextLook = undefined)));
  }
}
