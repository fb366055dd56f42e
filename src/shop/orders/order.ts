import { TRPCError } from "@trpc/server";
import type { Db } from "../../server/db";
import type { OrderStatus, Prisma, ReceiptStatus } from "../../server/generated/client";
import type { ListInput } from "../input";

export interface Order {
  id: string;
  number: number;
  status: OrderStatus;
  /** Why the last card was declined. */
  paymentError: string | null;
  /** 1, and one more for each `order.pay`. The status and the error are about the latest. */
  cardsTried: number;
  /** Null unless the order is paid. */
  receiptStatus: ReceiptStatus | "pending" | null;
  totalCents: number;
  items: { productId: string; name: string; priceCents: number; quantity: number }[];
  customer: { name: string; email: string; address: string };
  createdAt: Date;
}

/** Always in one order, so that two transactions never lock the same products the other way round. */
export const withItems = { items: { omit: { orderId: true }, orderBy: { productId: "asc" } } } as const;

export function toOrder(row: Prisma.OrderGetPayload<{ include: typeof withItems }>): Order {
  const { id, number, status, paymentError, cardsTried, totalCents, items, name, email, address, createdAt } =
    row;
  return {
    id,
    number,
    status,
    paymentError,
    totalCents,
    items,
    customer: { name, email, address },
    createdAt,
    cardsTried,
    receiptStatus: status === "paid" ? (row.receiptStatus ?? "pending") : null,
  };
}

/** Another guest's order is as absent as one that never existed. */
export async function findOrder(db: Db, guestId: string, id: string): Promise<Order> {
  const row = await db.order.findUnique({ where: { id, guestId }, include: withItems });
  if (!row) throw new TRPCError({ code: "NOT_FOUND", message: "You have no order with this id." });
  return toOrder(row);
}

export async function listOrders(
  db: Db,
  guestId: string,
  { limit, cursor }: ListInput,
): Promise<{ orders: Order[]; nextCursor: string | null }> {
  const rows = await db.order.findMany({
    where: { guestId, number: cursor ? { lte: Number(cursor) } : undefined },
    orderBy: { number: "desc" },
    take: limit + 1,
    include: withItems,
  });
  return { orders: rows.slice(0, limit).map(toOrder), nextCursor: rows[limit]?.number.toString() ?? null };
}
