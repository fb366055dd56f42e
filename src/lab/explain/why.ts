import type { ScenarioId } from "../scenarios";
import type { VariantId } from "../variants/names";
import type { QUOTES } from "./quotes";

/** The source that decides a cell, and two sentences on why. */
type Why = [quote: keyof typeof QUOTES, cause: string, effect: string];

const IGNORED = "The server never looks at the key.";
const MAP_GAP = "The Map learns a key only after its order is placed.";
const EMPTY_ROW =
  "The empty row stops a second order, but it is committed before there is an answer to put in it.";
const CLAIM = "The first request inserts the key in the same transaction as its order.";
const BARE_KEY = "The key is looked up by itself, with no record of who sent it or what they asked for.";
const OTHER_INPUT = "The shopper asks for three items, and is told of success with the order for one.";
const OTHER_GUEST = "The second guest gets no order, and is shown the first one's name and address.";

const PAGE_KEY: Why = [
  "pageKey",
  "The page makes its key as it loads, so the reload makes another.",
  "To the server these are two submissions, however well it handles keys.",
];
const NEW_KEY = [
  "The input is the same, but the key is new.",
  "Only the key marks a repeat, so this is a second order.",
] as const;
const PROVIDER_KEY: Why = [
  "providerKey",
  "The request's key plays no part here: the charge job sends a key of its own, derived from the payment's row.",
  "Its retry sends that key again, so the provider replays the first charge.",
];

export const WHY: Record<ScenarioId, Record<VariantId, Why>> = {
  "double-click": {
    unprotected: ["noKey", IGNORED, "Each click is a request, and each request is an order."],
    "check-then-act": ["mapGap", MAP_GAP, "Both clicks look before that, both find nothing, and both order."],
    placeholder: ["placeholderLookup", EMPTY_ROW, "The second click is sent that emptiness as a success."],
    protected: ["claim", CLAIM, "The second waits for that to commit, and is then sent the stored answer."],
  },
  storm: {
    unprotected: ["noKey", IGNORED, "Every copy is ordered, charged and sent a receipt."],
    "check-then-act": ["mapGap", MAP_GAP, "Every copy passes the check before the first has finished."],
    placeholder: ["placeholderLookup", EMPTY_ROW, "Every other copy is sent that emptiness as a success."],
    protected: ["claim", CLAIM, "The unique index lets in only one, and the rest replay its answer."],
  },
  "lost-answer": {
    unprotected: [
      "noKey",
      "The client cannot tell a lost answer from a lost request.",
      "It has to retry, and the retry is a second order.",
    ],
    "check-then-act": [
      "mapLookup",
      "The first try has finished, so its answer is in the Map.",
      "This is the case that the tutorial was written for, and it holds in one process.",
    ],
    placeholder: [
      "placeholderLookup",
      "The first try has finished, so the row holds its answer.",
      "The retry is sent that answer.",
    ],
    protected: [
      "replay",
      "The answer was committed with the order, before anything was sent.",
      "The retry finds it under the key, and nothing runs again.",
    ],
  },
  "client-timeout": {
    unprotected: [
      "noKey",
      "Hanging up does not stop the server.",
      "The first try finishes with nobody listening, and the retry orders too.",
    ],
    "check-then-act": [
      "mapGap",
      MAP_GAP,
      "A timeout means that the first try is still running, so the retry finds nothing.",
    ],
    placeholder: [
      "placeholderLookup",
      EMPTY_ROW,
      "The retry reads it too soon, so the shopper never sees the order.",
    ],
    protected: [
      "claim",
      "The first try keeps the key after its client has gone.",
      "The retry waits for it, and is sent the answer that the first never delivered.",
    ],
  },
  "crash-before-commit": {
    unprotected: [
      "noKey",
      "The order's transaction rolls back, and leaves nothing.",
      "This time the retry is the only order, but the client had no way to know that.",
    ],
    "check-then-act": [
      "mapTooLate",
      "The order rolls back, and the key had not reached the Map.",
      "The retry starts afresh.",
    ],
    placeholder: [
      "placeholderCommits",
      "The order rolls back, but the empty row was committed before it.",
      "Every retry finds the row and stops there, so the order is never placed.",
    ],
    protected: [
      "oneTransaction",
      "The key rolls back with the order, since they share a transaction.",
      "The retry finds the key free, and runs at once.",
    ],
  },
  "crash-after-write": {
    unprotected: [
      "noKey",
      "The order is committed, but the client sees only a failure.",
      "Its retry is a second order.",
    ],
    "check-then-act": [
      "mapTooLate",
      "The order is in the database, and its key is nowhere.",
      "Even a key that had reached the Map would have been lost in the restart.",
    ],
    placeholder: [
      "placeholderCommits",
      "The order and its answer are two commits, and the crash falls between them.",
      "The card is charged, while every retry is sent the empty row.",
    ],
    protected: [
      "oneTransaction",
      "There is no moment at which the order is committed and its answer is not.",
      "The retry finds the answer, and is sent it.",
    ],
  },
  reload: {
    unprotected: [
      "noKey",
      "A reload closes the connection, but does not stop the server.",
      "Both requests run to the end.",
    ],
    "check-then-act": PAGE_KEY,
    placeholder: PAGE_KEY,
    protected: [
      "savedKey",
      "The page saves its key in the tab's storage before it sends anything.",
      "After the reload it finds that key, so the server sees one submission.",
    ],
  },
  "other-input": {
    unprotected: ["noKey", IGNORED, "A client that meant to correct its order has placed a second one."],
    "check-then-act": ["mapLookup", BARE_KEY, OTHER_INPUT],
    placeholder: ["placeholderLookup", BARE_KEY, OTHER_INPUT],
    protected: [
      "fingerprint",
      "The key's row holds a fingerprint of the first input.",
      "Other input is refused with 422, and nothing runs.",
    ],
  },
  "other-guest": {
    unprotected: ["noKey", IGNORED, "Two requests are two orders, which happens to be right here."],
    "check-then-act": ["mapLookup", BARE_KEY, OTHER_GUEST],
    placeholder: ["placeholderLookup", BARE_KEY, OTHER_GUEST],
    protected: [
      "scope",
      "A row is unique by guest and key together.",
      "Each guest has a row, an order and an answer of their own.",
    ],
  },
  "expired-key": {
    unprotected: ["noKey", IGNORED, "Any retry is a new order, a second late or a day."],
    "check-then-act": [
      "mapLookup",
      "A Map keeps its keys until the process ends.",
      "Its retention is the time to the next deploy, which no client can know.",
    ],
    placeholder: [
      "placeholderPurge",
      "The clean-up job has deleted the row.",
      "The late retry cannot be told from a new order.",
    ],
    protected: [
      "expiry",
      "A key past its retention counts as new, so the retention must outlast every retry.",
      "That is why the checkout never resends a submission this old by itself.",
    ],
  },
  "buy-again": {
    unprotected: ["noKey", IGNORED, "Two requests are two orders, which is what the shopper wants here."],
    "check-then-act": ["mapLookup", ...NEW_KEY],
    placeholder: ["placeholderInsert", ...NEW_KEY],
    protected: ["claim", ...NEW_KEY],
  },
  "lost-charge": {
    unprotected: [
      "noProviderKey",
      "This variant has no keys at all, so the lab takes the job's key off its calls to the provider.",
      "The job must retry, and the provider takes the retry for a new charge.",
    ],
    "check-then-act": PROVIDER_KEY,
    placeholder: PROVIDER_KEY,
    protected: PROVIDER_KEY,
  },
};
