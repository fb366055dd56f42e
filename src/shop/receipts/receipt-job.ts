import { db } from "../../server/db";
import type { Handler } from "../../server/jobs";
import { log } from "../../server/log";
import { toOrder, withItems } from "../orders/order";
import type { Mailer } from "./mailer";
import { receiptFor } from "./message";

/** Doubling up to five minutes, for about a day: mail servers do come back. */
const LONGEST_WAIT_SECONDS = 300;
const MAX_TRIES = 300;

interface SmtpError {
  code?: string;
  command?: string;
  responseCode?: number;
}

/**
 * Sends an order's receipt at least once. SMTP has no idempotency key, so a crash between the send and the
 * insert sends it again, under the same Message-ID. The inbox is that insert, so it gets exactly one.
 */
export function receiptJob(send: Mailer): Handler {
  return async (orderId, tries) => {
    const order = await db.order.findUnique({ where: { id: orderId, receipt: null }, include: withItems });
    if (!order) return;

    const message = receiptFor(toOrder(order));
    try {
      await send(message);
    } catch (error) {
      // Only the codes are logged: a mail server's reply tends to quote the address.
      const { code, command, responseCode } = error as SmtpError;
      // A 5xx to the address is final. A 5xx to anything else, such as our password, can be put right.
      const final = tries >= MAX_TRIES || (command === "RCPT TO" && Number(responseCode) >= 500);
      log(final ? "receipt-undelivered" : "receipt-retry", { orderId, tries, code, responseCode });
      return final ? undefined : { retryInSeconds: Math.min(2 ** (tries - 1), LONGEST_WAIT_SECONDS) };
    }
    const { messageId, subject, text } = message;
    await db.receipt.createMany({ data: { orderId, messageId, subject, text }, skipDuplicates: true });
  };
}
