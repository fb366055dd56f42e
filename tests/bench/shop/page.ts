// The requests that an open checkout sends after a click. A hundred real browsers would measure the browser.
import { setTimeout as sleep } from "node:timers/promises";
import { dataOf, placeOrder, query } from "./app";

const TALLY = "/api/lab/trpc/tally";

/** As src/shop/ui/use-order.ts does: it waits for each change of its order, and then reads the counts. */
async function watch(app, guest, order, onRead, closed, panel) {
  const readCounts = () => panel && query(app, guest, TALLY, { orderIds: [order.id], keys: [] });
  const counts = [readCounts()];
  while (order.receiptStatus !== "sent" && !closed.aborted) {
    const { id, status, receiptStatus } = order;
    order = dataOf(await query(app, guest, "/api/trpc/order.watch", { id, status, receiptStatus })) ?? order;
    onRead(order);
    if (order.status !== status || order.receiptStatus !== receiptStatus) counts.push(readCounts());
    await sleep(200);
  }
  await Promise.all(counts);
}

/** As a checkout without `order.watch` does: the order, the list and the counts are each on a timer. */
async function poll(app, guest, { id }, onRead, closed, panel) {
  async function repeat(path, input, isDone, pauseMs) {
    for (let reads = 0; !closed.aborted; await sleep(pauseMs(++reads))) {
      const data = dataOf(await query(app, guest, path, input));
      if (data && isDone(data)) return;
    }
  }
  const whilePending = (reads) => (reads < 40 ? 250 : 2000);
  await Promise.all([
    query(app, guest, "/api/trpc/product.list"),
    repeat("/api/trpc/order.byId", { id }, onRead, whilePending),
    repeat("/api/trpc/order.list", {}, ({ orders }) => orders[0].status !== "pending", whilePending),
    panel &&
      repeat(
        TALLY,
        { after: 0 },
        ({ busy }) => !busy,
        () => 300,
      ),
  ]);
}

/** Returns a click on this app's page. It resolves once the page is at rest, to the time that "paid" took. */
export async function pageOf(app) {
  const follow = (await app.send("/api/trpc/order.watch")).status === 404 ? poll : watch;
  return async (guest, closed, { panel }) => {
    const clickedAt = performance.now();
    let paidMs;
    const onRead = ({ status }) => status === "paid" && (paidMs ??= performance.now() - clickedAt);
    await follow(app, guest, await placeOrder(app, guest), onRead, closed, panel);
    return paidMs;
  };
}
