import type { Db } from "../../server/db";
import type { Receipt } from "../../server/generated/client";

export type { Receipt };

const SHOWN = 50;

export function listReceipts(db: Db, guestId: string): Promise<Receipt[]> {
  return db.receipt.findMany({ where: { order: { guestId } }, orderBy: { sentAt: "desc" }, take: SHOWN });
}
