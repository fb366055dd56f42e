import escapeHtml from "escape-html";
import { formatCents } from "../money";
import type { Order } from "../orders/order";

export interface Message {
  /** The same for every send of one receipt, so that a mail system can drop a second copy. */
  messageId: string;
  to: { name: string; address: string };
  subject: string;
  text: string;
  html: string;
}

export function receiptFor({ id, number, customer, items, totalCents }: Order): Message {
  const paragraphs = [
    `Hello ${customer.name},`,
    `Thank you for order #${number}. We charged your card ${formatCents(totalCents)}.`,
    items
      .map((item) => `${item.quantity} × ${item.name}: ${formatCents(item.quantity * item.priceCents)}`)
      .join("\n"),
    `Deliver to:\n${customer.address}`,
    "This is a test shop. No money has moved, and nothing will arrive.",
  ];
  return {
    messageId: `<receipt-${id}@order-once.invalid>`,
    to: { name: customer.name, address: customer.email },
    subject: `Your receipt for order #${number}`,
    text: paragraphs.join("\n\n"),
    html: paragraphs.map((text) => `<p>${escapeHtml(text).replaceAll("\n", "<br>")}</p>`).join("\n"),
  };
}
