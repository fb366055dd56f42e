import type { Db } from "../../server/db";
import type { Receipt as Row } from "../../server/generated/client";
import type { InboxInput } from "../input";

export type Receipt = Omit<Row, "guestId">;

/** Newest first. A cursor is the time and the order of the next page's first receipt, so a page is one index range. */
export async function listReceipts(
  db: Db,
  guestId: string,
  { limit, cursor }: InboxInput,
): Promise<{ receipts: Receipt[]; nextCursor: string | null }> {
  const [time, orderId] = cursor?.split(".") ?? [];
  const sentAt = new Date(Number(time));
  const from = cursor ? { sentAt: { lte: sentAt }, NOT: { sentAt, orderId: { gt: orderId } } } : {};
  const rows = await db.receipt.findMany({
    where: { guestId, ...from },
    omit: { guestId: true },
    orderBy: [{ sentAt: "desc" }, { orderId: "desc" }],
    take: limit + 1,
  });
  const next = rows[limit];
  return {
    receipts: rows.slice(0, limit),
    nextCursor: next ? `${next.sentAt.getTime()}.${next.orderId}` : null,
  };
}
