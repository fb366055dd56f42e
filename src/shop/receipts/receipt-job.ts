import { db } from "../../server/db";
import type { Handler } from "../../server/jobs";
import { log } from "../../server/log";
import { toOrder, withItems } from "../orders/order";
import type { Mailer } from "./mailer";
import { receiptFor, type Message } from "./message";
import { refusesRecipient, type SmtpError } from "./refusal";

/** Doubling up to five minutes, for about a day: mail servers do come back. */
const LONGEST_WAIT_SECONDS = 300;
const MAX_TRIES = 300;

/**
 * Sends an order's receipt at least once. SMTP has no idempotency key, so a crash between the send and the
 * insert sends it again, under the same Message-ID. The inbox is that insert, so it gets exactly one.
 */
export function receiptJob(send: Mailer): Handler {
  return async (orderId, tries) => {
    const unsent = { id: orderId, OR: [{ receiptStatus: null }, { receiptStatus: "delayed" as const }] };
    const order = await db.order.findUnique({ where: unsent, include: withItems });
    if (!order) return;

    const message = receiptFor(toOrder(order));
    try {
      await send(message, tries);
    } catch (error) {
      const refused = refusesRecipient(error as SmtpError);
      const receiptStatus = refused ? "refused" : tries >= MAX_TRIES ? "undelivered" : "delayed";
      await db.order.updateMany({ where: unsent, data: { receiptStatus } });

      // Only the codes are logged: a mail server's reply tends to quote the address.
      const { code, responseCode } = error as SmtpError;
      const retry = receiptStatus === "delayed";
      log(retry ? "receipt-retry" : "receipt-undelivered", { orderId, tries, code, responseCode });
      return retry ? { retryInSeconds: Math.min(2 ** (tries - 1), LONGEST_WAIT_SECONDS) } : undefined;
    }
    await recordSent(orderId, message);
  };
}

/** One statement, so that the order and the inbox agree without a transaction. */
async function recordSent(orderId: string, { messageId, subject, text }: Message): Promise<void> {
  await db.$executeRaw`
    WITH sent AS (UPDATE "Order" SET "receiptStatus" = 'sent' WHERE "id" = ${orderId} RETURNING "id", "guestId")
    INSERT INTO "Receipt" ("orderId", "guestId", "messageId", "subject", "text")
    SELECT "id", "guestId", ${messageId}, ${subject}, ${text} FROM sent
    ON CONFLICT DO NOTHING`;
}
