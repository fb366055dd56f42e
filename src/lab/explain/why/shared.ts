import type { ScenarioId } from "../../scenarios";
import type { QUOTES } from "../quotes";

/** The source that decides a cell, and two sentences on why. */
type Why = [quote: keyof typeof QUOTES, cause: string, effect: string];

/** One variant's column of the matrix. */
export type Column = Record<ScenarioId, Why>;

export const BARE_KEY =
  "The key is looked up by itself, with no record of who sent it or what they asked for.";
export const OTHER_INPUT = "The shopper asks for three items, and is told of success with the order for one.";
export const OTHER_GUEST = "The second guest gets no order, and is shown the first one's name and address.";

export const PAGE_KEY: Why = [
  "pageKey",
  "The page makes its key as it loads, so the reload makes another.",
  "To the server these are two submissions, however well it handles keys.",
];
export const SAVED_KEY: Why = [
  "savedKey",
  "The page saves its key in the tab's storage before it sends anything.",
  "After the reload it finds that key, so the server sees one submission.",
];
export const VOUCHER_ESCAPES: Why = [
  "voucher",
  "The voucher commits by itself, so it stays when the order rolls back.",
  "The retry gives another. A plain client does not join the order's transaction.",
];
export const VOUCHER_JOINS: Why = [
  "ambient",
  "The imported db joins the order's transaction, so the voucher rolls back with the order.",
  "A write through another client, or to another service, would still escape.",
];
export const NEW_KEY = [
  "The input is the same, but the key is new.",
  "Only the key marks a repeat, so this is a second order.",
] as const;
export const PROVIDER_KEY: Why = [
  "providerKey",
  "The request's key plays no part here: the charge job sends a key of its own, derived from the payment's row.",
  "Its retry sends that key again, so the provider replays the first charge.",
];
