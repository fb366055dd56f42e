import type { Quote } from "./excerpt";

const quote =
  (file: string, from: string, to: string) =>
  (...marks: string[]): Quote => ({ file: `src/${file}`, from, to, marks });

const map = quote("lab/variants/check-then-act.ts", "const create =", "  });");
const placeholder = quote("lab/variants/placeholder.ts", "const key =", "return order;");
const runOnce = quote("idempotency/core/run-once.ts", "store.transaction(", "    });");
const STATEMENTS = "idempotency/prisma/statements.ts";

/** Every piece of source that the lab shows. */
export const QUOTES = {
  noKey: quote("lab/variants/unprotected.ts", "export const createUnprotected", "});")("placeOrder("),
  noProviderKey: quote("lab/run/lossy-gateway.ts", "new Headers(", "await fetch(")("headers.delete("),

  mapGap: map("answers.has(", "answers.set("),
  mapLookup: map("answers.has("),
  mapTooLate: map("placeOrder(", "answers.set("),
  pageKey: quote("lab/variants/page-key.ts", "function tutorialPage", "}")("randomUUID()"),

  placeholderLookup: placeholder("SELECT answer", "return row"),
  placeholderInsert: placeholder("INSERT INTO"),
  placeholderCommits: placeholder("INSERT INTO", "placeOrder(", "UPDATE lab"),
  placeholderPurge: quote("lab/variants/placeholder.ts", "function purgePlaceholders", "}")("DELETE"),

  claim: runOnce("store.claim("),
  replay: runOnce("return replay("),
  oneTransaction: runOnce("store.claim(", "work(tx)", "store.save("),
  fingerprint: quote("idempotency/core/run-once.ts", "export function replay", `"replayed"`)("key-reused"),
  scope: quote(STATEMENTS, "INSERT INTO", "ON CONFLICT")("ON CONFLICT"),
  expiry: quote(STATEMENTS, "while (", `"claimed"`)("deleteIfExpired("),
  savedKey: quote(
    "idempotency/client/submission.ts",
    "submit(input) {",
    "resend();",
  )("adoptSaved()", "save("),
  providerKey: quote("shop/payments/provider.ts", "paymentIntents.create(", "      );")("idempotencyKey"),
};
