import type { RefusalReason } from "../protocol";

export interface Refusal {
  status: 400 | 409 | 412 | 422 | 503;
  /** What happened, and what to do next. */
  message: string;
  retryAfterSeconds?: number;
}

/** Every "no" that the library itself can give. Only "cancelled" is stored. */
export const REFUSALS: Record<RefusalReason | "cancelled", Refusal> = {
  "key-missing": {
    status: 400,
    message:
      "Send an Idempotency-Key header: a new random value for each submission, and the same one when you retry it. " +
      "In a tRPC client, put idempotencyLink first in the links, and use useIdempotentMutation or the link's keyed option.",
  },
  "key-invalid": {
    status: 400,
    message:
      "Send an Idempotency-Key of 1 to 255 printable ASCII characters, bare or in double quotes. A UUID will do.",
  },
  "key-reused": {
    status: 422,
    message:
      "This Idempotency-Key was used for another request, or its answer has been erased. Send that request unchanged, or use a new key.",
  },
  "in-progress": {
    status: 409,
    message: "The first attempt is still running. Send the same key again shortly.",
    // The retry waits on the server too, so there is no need to keep the client away for longer.
    retryAfterSeconds: 1,
  },
  "ambiguous-batch": {
    status: 400,
    message:
      "One Idempotency-Key cannot stand for a batch or a WebSocket. Send this call alone, over HTTP, as idempotencyLink does.",
  },
  "unsupported-input": {
    status: 400,
    message:
      "This input cannot be fingerprinted: it holds a file, a stream or a class instance, or is too large or too deeply nested. " +
      "Send plain data. Upload a file first, and send its id.",
  },
  unavailable: {
    status: 503,
    message: "The database is unavailable. Send the same key again shortly.",
    // About as long as PostgreSQL takes to restart.
    retryAfterSeconds: 2,
  },
  cancelled: {
    status: 412,
    message: "This request was cancelled, and nothing was done. Use a new key to try again.",
  },
};

const DRAFT = "https://datatracker.ietf.org/doc/html/draft-ietf-httpapi-idempotency-key-header";

/** The address of the page that explains a refusal, and the headers that go with it. */
export function describeRefusal(
  reason: keyof typeof REFUSALS,
  docsUrl: string | undefined,
): { url: string; headers: Record<string, string> } {
  const url = docsUrl ? `${docsUrl}#${reason}` : DRAFT;
  const { retryAfterSeconds } = REFUSALS[reason];
  const delay = retryAfterSeconds && { "Retry-After": String(retryAfterSeconds) };
  return { url, headers: { Link: `<${url}>; rel="describedby"; type="text/html"`, ...delay } };
}

/** The library refused the call. After `unavailable` the work may have committed, so send the same key again. */
export class IdempotencyError extends Error {
  override readonly name = "IdempotencyError";
  /** The HTTP status that fits. */
  readonly status: number;
  /** If set, the same key is worth sending again after this long. */
  readonly retryAfterSeconds: number | undefined;

  constructor(
    readonly reason: keyof typeof REFUSALS,
    { message = REFUSALS[reason].message, cause }: { message?: string; cause?: unknown } = {},
  ) {
    super(message, { cause });
    this.status = REFUSALS[reason].status;
    this.retryAfterSeconds = REFUSALS[reason].retryAfterSeconds;
  }

  /** By name, so that `instanceof` holds when an app has two copies of this class. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return (value as Error | undefined)?.name === "IdempotencyError";
  }
}
