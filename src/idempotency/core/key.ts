import { parseItem } from "structured-headers";
import { KEY_RULE } from "../protocol";

/**
 * Reads a key that is bare, as Stripe's clients send it, or a quoted Structured Field string (RFC 9651),
 * as the IETF draft asks. Both spellings are one key. Anything else gives `undefined`.
 */
export function parseKey(header: string): string | undefined {
  const key = header.startsWith('"') ? unquote(header) : header;
  return typeof key === "string" && KEY_RULE.test(key) ? key : undefined;
}

function unquote(header: string): unknown {
  try {
    return parseItem(header)[0];
  } catch {
    return undefined;
  }
}
