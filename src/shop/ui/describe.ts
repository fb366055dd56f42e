import type { SubmissionState } from "../../idempotency/react";
import { statusOf } from "../../trpc/query-client";
import type { Order } from "../orders/order";

export type Action = "resend" | "cancel" | "stop" | "reload" | "dismiss" | "pay" | "reorder";

/** What the page says, and what it lets the shopper do. */
export interface Description {
  tone: "good" | "bad" | "warn" | "info";
  label: string;
  text: string;
  actions: Action[];
}

type State = SubmissionState<unknown, unknown>;
type Rejected = Extract<State, { status: "rejected" }>;
type Progress = Pick<Order, "status" | "paymentError" | "cardsTried" | "receiptStatus">;

/** Whether a submission may have done its work without our hearing of it, or may yet do it. */
export const isUnsettled = ({ status }: State): boolean => ["sending", "offline", "unknown"].includes(status);

export const COOKIE_GONE = "This browser has lost the cookie by which we know you. Reload the page to go on.";

export const TOO_LATE = {
  order: "Too late to cancel: this order had already gone through.",
  payment: "Too late to cancel: that card had already been tried.",
};

const LOOK_FIRST = "Look through your orders before you go on.";

const WHY_STALE = {
  expired: `It is too old to send again safely. ${LOOK_FIRST}`,
  "other-owner":
    "It belongs to another guest of this browser, whose orders you cannot see. It may have gone through.",
  "key-reused": `The shop knows its key from another request. ${LOOK_FIRST}`,
};

const RECEIPT = {
  pending: "Your receipt is on its way.",
  delayed: "Your receipt is delayed: the mail server has not taken it yet. We keep trying.",
  sent: "Your receipt is in your inbox.",
  refused: "Your receipt could not be sent: the mail server refused the address.",
  undelivered: "Your receipt could not be sent: the mail server never took it.",
} satisfies Record<NonNullable<Order["receiptStatus"]>, string>;

const UNDER_REVIEW =
  "We do not know yet whether your card was charged. We keep checking, and will not charge it twice.";

const DOUBT = {
  order: "Your order may have arrived.",
  payment: "We do not know yet whether this card was charged.",
};

/**
 * All that the page says about an order. Without an order, `state` is the submission that places one. With an
 * order, it is the submission that pays it with another card. Nothing is called undone unless the server said so.
 */
export function describe(state: State, order?: Progress, protection = true): Description | undefined {
  if (!order && state.status === "rejected") return notPlaced(state, protection);
  if (!order) return unconfirmed(state, "order", protection);
  // The last read of the order may be older than a card whose answer we have not heard.
  const paying = order.status === "paid" ? undefined : unconfirmed(state, "payment", true);
  return paying ?? confirmed(state, order);
}

function confirmed(state: State, order: Progress): Description {
  const receipt = RECEIPT[order.receiptStatus ?? "pending"];
  switch (order.status) {
    case "pending":
      return { tone: "info", label: "Pending", text: "Waiting for the payment…", actions: [] };
    case "needs_review":
      return { tone: "warn", label: "Being checked", text: UNDER_REVIEW, actions: [] };
    case "paid":
      return { tone: "good", label: "Paid", text: `Paid. ${receipt}`, actions: [] };
    case "payment_failed":
      return { tone: "bad", label: "Payment failed", ...notPaid(state, order) };
  }
}

function unconfirmed(state: State, what: "order" | "payment", protection: boolean): Description | undefined {
  const warn = (label: string, text: string, ...actions: Action[]): Description => ({
    tone: "warn",
    label,
    text,
    actions,
  });
  const cancelling = "cancelling" in state && state.cancelling;
  const cancel: Action[] = cancelling ? [] : [protection ? "cancel" : "stop"];
  const risk = protection
    ? "It cannot count twice."
    : "Protection is off, so each attempt may be an order of its own.";
  const text = `${DOUBT[what]} ${cancelling && protection ? "We will cancel it if it has not gone through." : risk}`;

  switch (state.status) {
    case "sending":
      if (cancelling) return warn(protection ? "Cancelling…" : "Stopping…", text);
      if (state.retries > 0) return warn("No answer yet. Trying again…", text, ...cancel);
      return { tone: "info", label: "Sending…", text: "", actions: [] };
    case "offline":
      return warn("You are offline", `${text} We will try again when you are back.`, ...cancel);
    case "unknown": {
      const label = `We could not confirm this ${what}`;
      if (statusOf(state.error) === 401) return warn(label, `${DOUBT[what]} ${COOKIE_GONE}`, "reload");
      return warn(label, text, "resend", ...cancel);
    }
    case "stale":
      return warn(`An earlier ${what} was never confirmed`, WHY_STALE[state.reason], "dismiss");
  }
}

function notPlaced(state: Rejected, protection: boolean): Description {
  const actions: Action[] = statusOf(state.error) === 401 ? ["reload"] : [];
  if (protection) return { tone: "bad", label: "Nothing was ordered", text: why(state), actions };
  // With no key check, the server's "no" is about one attempt, and says nothing of those before it.
  const cause = state.cancelled ? "You stopped sending." : why(state);
  const text = `${cause} Protection is off, so an earlier attempt may have placed an order.`;
  return { tone: "warn", label: "Stopped", text, actions };
}

function notPaid(state: State, order: Progress): Pick<Description, "text" | "actions"> {
  const declined = `${order.cardsTried > 1 ? `Try ${order.cardsTried}: ` : ""}${order.paymentError}`;
  if (state.status !== "rejected") return { text: `${declined} Nothing was charged.`, actions: ["pay"] };
  if (statusOf(state.error) === 401) return { text: COOKIE_GONE, actions: ["reload"] };

  const { data } = state.error as { data?: { idempotency?: { details?: { reason?: string } } } };
  const reason = data?.idempotency?.details?.reason;
  if (reason === "not-payable") return { text: `Another tab tried a card. ${declined}`, actions: ["pay"] };
  return { text: `${why(state)} Nothing was charged.`, actions: [reason === "sold-out" ? "reorder" : "pay"] };
}

/** The shop's own refusals are worded for a shopper. Its other errors are worded for a developer. */
function why({ error, cancelled }: Rejected): string {
  if (cancelled) return "You cancelled it.";
  if (statusOf(error) === 401) return COOKIE_GONE;
  if ((statusOf(error) ?? 500) >= 500) return "Something went wrong on our side. Please try again.";
  return (error as Error).message;
}
