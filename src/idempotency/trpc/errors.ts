import { TRPCError, type TRPC_ERROR_CODE_KEY } from "@trpc/server";
import type { ErrorMark, RefusalReason } from "../protocol";
import type { IdempotencyContext } from "./context";

/**
 * A final "no" with details for the caller, such as what is left in stock. The resolver's writes roll back,
 * and the code, the message and the details are stored and replayed.
 */
export class Rejection extends TRPCError {
  /** Reaches the client as `error.data.idempotency.details`. */
  readonly details: unknown;

  constructor({ code, message, details }: { code: TRPC_ERROR_CODE_KEY; message: string; details?: unknown }) {
    super({ code, message });
    this.details = details;
  }
}

const marks = new WeakMap<TRPCError, ErrorMark>();

/** For your `errorFormatter`, as `data.idempotency`. It tells the client whether a submission is settled. */
export function errorMark(error: TRPCError): ErrorMark | undefined {
  return marks.get(error);
}

export function marked(error: TRPCError, mark: ErrorMark): TRPCError {
  marks.set(error, mark);
  return error;
}

const REFUSALS: Record<
  RefusalReason,
  { code: TRPC_ERROR_CODE_KEY; message: string; retryAfterSeconds?: number }
> = {
  "key-missing": {
    code: "BAD_REQUEST",
    message:
      "Send an Idempotency-Key header: a new random value for each submission, and the same one when you retry it. " +
      "In a tRPC client, put idempotencyLink first in the links and submit through useSubmission.",
  },
  "key-invalid": {
    code: "BAD_REQUEST",
    message:
      "Send an Idempotency-Key of 1 to 255 printable ASCII characters, bare or in double quotes. A UUID will do.",
  },
  "key-reused": {
    code: "UNPROCESSABLE_CONTENT",
    message:
      "This Idempotency-Key was used for another request. Send that request unchanged, or use a new key.",
  },
  "in-progress": {
    code: "CONFLICT",
    message: "The first attempt is still running. Send the same key again shortly.",
    // The retry waits on the server too, so there is no need to keep the client away for longer.
    retryAfterSeconds: 1,
  },
  "ambiguous-batch": {
    code: "BAD_REQUEST",
    message: "One Idempotency-Key cannot stand for a batch. Send this call alone, as idempotencyLink does.",
  },
  "unsupported-input": {
    code: "BAD_REQUEST",
    message:
      "This input cannot be fingerprinted: it holds a file, a stream or a class instance, or is too large or too deeply nested. " +
      "Send plain data. Upload a file first, and send its id.",
  },
  unavailable: {
    code: "SERVICE_UNAVAILABLE",
    message: "The database is unavailable. Send the same key again shortly.",
    // About as long as PostgreSQL takes to restart.
    retryAfterSeconds: 2,
  },
};

/** The delay goes in the body as well as the header, which a streamed batch sends too early to carry it. */
export function refusal(reason: RefusalReason, request: IdempotencyContext | undefined): TRPCError {
  const { code, message, ...delay } = REFUSALS[reason];
  if (delay.retryAfterSeconds) request?.setHeader?.("Retry-After", String(delay.retryAfterSeconds));
  return marked(new TRPCError({ code, message }), { kind: "refusal", reason, ...delay });
}
