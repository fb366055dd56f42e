import type { Column } from "./shared";

const IGNORED = "The server never looks at the key.";

export const unprotected: Column = {
  "double-click": ["noKey", IGNORED, "Each click is a request, and each request is an order."],
  storm: ["noKey", IGNORED, "Every copy is ordered, charged and sent a receipt."],
  "lost-answer": [
    "noKey",
    "The client cannot tell a lost answer from a lost request.",
    "It has to retry, and the retry is a second order.",
  ],
  "client-timeout": [
    "noKey",
    "Hanging up does not stop the server.",
    "The first try finishes with nobody listening, and the retry orders too.",
  ],
  "crash-before-commit": [
    "noKey",
    "The order's transaction rolls back, and leaves nothing.",
    "This time the retry is the only order, but the client had no way to know that.",
  ],
  "crash-after-commit": [
    "noKey",
    "The order is committed, but the client sees only a failure.",
    "Its retry is a second order.",
  ],
  reload: [
    "noKey",
    "A reload closes the connection, but does not stop the server.",
    "Both requests run to the end.",
  ],
  "other-input": ["noKey", IGNORED, "A client that meant to correct its order has placed a second one."],
  "other-guest": ["noKey", IGNORED, "Two requests are two orders, which happens to be right here."],
  "expired-key": ["noKey", IGNORED, "Any retry is a new order, a second late or a day."],
  "buy-again": ["noKey", IGNORED, "Two requests are two orders, which is what the shopper wants here."],
  "lost-charge": [
    "noProviderKey",
    "This variant has no keys at all, so the lab takes the job's key off its calls to the provider.",
    "The job must retry, and the provider takes the retry for a new charge.",
  ],
};
