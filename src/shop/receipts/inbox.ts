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
  const [time, orderId = ""] = cursor?.split(".") ?? [];
  const sentAt = time ? new Date(Number(time)).toISOString() : "infinity";
  // The limit is a subquery to hide its size from the planner. Without statistics (the embedded database gathers
  // none), it would expect a guest's receipts to fit on one page, and would read and sort them all.
  const rows = await db.$queryRaw<Receipt[]>`
    SELECT "orderId", "messageId", "subject", "text", "sentAt" FROM "Receipt"
    WHERE "guestId" = ${guestId} AND ("sentAt", "orderId") <= (${sentAt}::timestamptz, ${orderId})
    ORDER BY "sentAt" DESC, "orderId" DESC LIMIT (SELECT ${limit + 1}::int)`;
  const next = rows[limit];
  return {
    receipts: rows.slice(0, limit),
    nextCursor: next ? `${next.sentAt.getTime()}.${next.orderId}` : null,
  };
}
