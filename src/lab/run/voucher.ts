import { db } from "../../server/db";

/** A helper like those in any real app: it imports `db`, and nobody passes it a transaction. */
export async function giveVoucher(guestId: string): Promise<void> {
  await db.$executeRaw`INSERT INTO lab.vouchers (guest_id) VALUES (${guestId})`;
}
