import { STATUS_CODES } from "node:http";
import { KEY_HEADER, REPLAYED_HEADER } from "../../idempotency/protocol";

/** Only the headers that bear on the story, and never a token. */
const SHOWN = [KEY_HEADER, REPLAYED_HEADER, "Retry-After"];

function message(firstLine: string, headers: Headers, body: string): string {
  const lines = SHOWN.filter((name) => headers.has(name)).map((name) => `${name}: ${headers.get(name)}`);
  return [firstLine, ...lines, "", body].join("\n");
}

export const requestText = (path: string, headers: Headers, body: string): string =>
  message(`POST ${path}`, headers, body);

export const answerText = ({ status, headers }: Response, body: string): string =>
  message(`${status} ${STATUS_CODES[status]}`, headers, body);

/** Finer than `Date.now()`, so that no two steps share a moment. */
export const now = (): number => performance.timeOrigin + performance.now();
