import type { Db } from "../server/db";
import { localSimulator, shopUsesSimulator } from "../shop/payments/local-simulator";

export interface Tally {
  orders: number;
  charges: number;
  receipts: number;
  /** Where the charges were counted. Stripe's own ledger is not ours to read. */
  chargesFrom: "provider" | "shop";
  /** Whether a charge or a receipt is still to come. */
  busy: boolean;
  /** The number of the guest's newest order: pass it as `after` to count from now. */
  newest: number;
}

/** What a guest's orders after a given one have led to, each count from its own ledger. */
export async function tally(db: Db, guestId: string, after: number): Promise<Tally> {
  const where = { guestId, number: { gt: after } };
  const orders = await db.order.findMany({ where, select: { id: true, number: true, status: true } });
  const ids = orders.map(({ id }) => id);
  const charges = shopUsesSimulator()
    ? await (await localSimulator()).ledger.countCharges(ids)
    : await db.payment.count({ where: { orderId: { in: ids }, status: "succeeded" } });
  const receipts = await db.receipt.count({ where: { orderId: { in: ids } } });

  const expectedReceipts = orders.filter(({ status }) => status === "pending" || status === "paid").length;
  return {
    orders: orders.length,
    charges,
    receipts,
    chargesFrom: shopUsesSimulator() ? "provider" : "shop",
    busy: receipts < expectedReceipts || orders.some(({ status }) => status === "pending"),
    newest: orders.reduce((newest, { number }) => Math.max(newest, number), after),
  };
}
