import type { Order } from "../orders/order";

export const STATUS = {
  pending: { label: "Pending", tone: "info", advice: "Charging your card…" },
  paid: { label: "Paid", tone: "good", advice: "Paid. Your receipt is on its way." },
  payment_failed: { label: "Payment failed", tone: "bad", advice: "Nothing was charged." },
  needs_review: {
    label: "Needs review",
    tone: "warn",
    advice: "We could not learn whether your card was charged, so we will not charge it again.",
  },
} satisfies Record<Order["status"], { label: string; tone: string; advice: string }>;

/** Quick while a payment is young, since the simulator settles within a second. Slower once it is retrying. */
export const pollMs = (orders: Order[], polls: number): number | false =>
  orders.some(({ status }) => status === "pending") && (polls < 40 ? 250 : 2000);
