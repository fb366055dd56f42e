// A long poll. However many pages are waiting, the process reads their orders in one statement, and none of them
// holds a connection. Since it reads the table, it sees another process's changes, and works behind a pooler.
import { db } from "../../server/db";
import { shared } from "../../server/shared";
import type { WatchInput } from "../input";
import { findOrder, receiptStatusOf, type Order } from "./order";

/** Shorter than any proxy's patience, and than the time that a stopping process gives its requests. */
const HOLD_MS = 3000;
/** Too short for a person to notice. */
const LOOK_EVERY_MS = 100;

interface Waiter {
  guestId: string;
  shown: WatchInput;
  release: () => void;
}

const state = shared("order-watch", () => ({ waiters: new Set<Waiter>(), looking: false }));

/** The order, once it differs from what the page shows, or after a few seconds if it does not. */
export async function watchOrder(guestId: string, shown: WatchInput): Promise<Order> {
  await new Promise<void>((resolve) => {
    const waiter = { guestId, shown, release };
    const timer = setTimeout(release, HOLD_MS);
    function release(): void {
      clearTimeout(timer);
      state.waiters.delete(waiter);
      resolve();
    }
    state.waiters.add(waiter);
    if (!state.looking) void keepLooking();
  });
  return findOrder(db, guestId, shown.id);
}

async function keepLooking(): Promise<void> {
  state.looking = true;
  while (state.waiters.size > 0) {
    const waiters = [...state.waiters];
    // After an error, each waiter's own read reports it.
    for (const { release } of await changed(waiters).catch(() => waiters)) release();
    await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY_MS));
  }
  state.looking = false;
}

async function changed(waiters: Waiter[]): Promise<Waiter[]> {
  const rows = await db.order.findMany({
    where: { id: { in: waiters.map(({ shown }) => shown.id) } },
    select: { id: true, guestId: true, status: true, receiptStatus: true, cardsTried: true },
  });
  const orders = new Map(rows.map((row) => [row.id, row]));
  return waiters.filter(({ guestId, shown }) => {
    const order = orders.get(shown.id);
    // Another guest's order must be refused as promptly as a missing one, or the wait would tell its state.
    if (order?.guestId !== guestId) return true;
    return (
      shown.status !== order.status ||
      (shown.receiptStatus !== undefined && shown.receiptStatus !== receiptStatusOf(order)) ||
      (shown.cardsTried !== undefined && shown.cardsTried !== order.cardsTried)
    );
  });
}
