import { randomUUID } from "node:crypto";
import { connection } from "next/server.js";
import { createElement, type ReactElement } from "react";
import { KEY_HEADER } from "../protocol";

/**
 * The hidden field that gives a form its key, for `idempotentAction`.
 * It is a Server Component, so a form in a Client Component takes it as a child.
 */
export async function IdempotencyKeyField(): Promise<ReactElement> {
  // A prerendered page would have one key for good, and a second visit would replay the first.
  await connection();
  return createElement("input", {
    type: "hidden",
    name: KEY_HEADER,
    value: randomUUID(),
    autoComplete: "off",
  });
}
