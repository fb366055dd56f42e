import { createTransport } from "nodemailer";
import type { Message } from "./message";

export type Mailer = (message: Message) => Promise<unknown>;

/** Sends nothing: the receipt's row is the guest's inbox. */
export const inboxOnly: Mailer = () => Promise.resolve();

/** For each step of the conversation, so that a silent server is given up on before its job counts as abandoned. */
const TIMEOUT_MS = 8000;

export function smtpMailer(url: string): Mailer {
  const transport = createTransport(
    { url, connectionTimeout: TIMEOUT_MS, greetingTimeout: TIMEOUT_MS, socketTimeout: TIMEOUT_MS },
    // The url's own `?from=` sets the sender.
    { from: new URL(url).searchParams.get("from") ?? "Order Once <receipts@order-once.invalid>" },
  );
  return (message) => transport.sendMail({ ...message });
}
