import { TRPCError, type TRPC_ERROR_CODE_KEY } from "@trpc/server";
import { getHTTPStatusCodeFromError } from "@trpc/server/http";
import type { Answer } from "../core/answer";
import { IdempotencyError, REFUSALS } from "../core/refusals";
import type { ErrorMark, RefusalReason } from "../protocol";

/** Symbols that every copy of the library shares, since an app may hold two. */
const MARK = Symbol.for("order-once.error-mark");
const REJECTION = Symbol.for("order-once.rejection");

/**
 * A final "no" with details for the caller, such as what is left in stock. The resolver's writes roll back,
 * and the code, the message and the details are stored and replayed.
 */
export class Rejection extends TRPCError {
  /** Reaches the client as `error.data.idempotency.details`. */
  readonly details: unknown;

  constructor(options: { code: TRPC_ERROR_CODE_KEY; message: string; details?: unknown; cause?: unknown }) {
    super(options);
    this.details = options.details;
    Object.defineProperty(this, REJECTION, { value: true });
  }
}

/** For your `errorFormatter`, as `data.idempotency`. It tells the client whether a submission is settled. */
export function errorMark(error: TRPCError): ErrorMark | undefined {
  return (error as { [MARK]?: ErrorMark })[MARK];
}

function marked(error: TRPCError, mark: ErrorMark): TRPCError {
  return Object.defineProperty(error, MARK, { value: mark, configurable: true });
}

/** Statuses that say "not now" rather than "no": sign in, try again, slow down, you hung up. */
const NOT_FINAL = [401, 408, 429, 499];

/** The answer to store for a resolver's error. An error that is not final is thrown, and nothing is stored. */
export function toRejection(error: TRPCError): Answer {
  const { code, message } = error;
  if (REJECTION in error)
    return { ok: false, code, message, details: (error as unknown as Rejection).details };

  // tRPC wraps the refusal of a `once` in the resolver as a 500, with the refusal as its cause.
  const { cause } = error;
  if (code === "INTERNAL_SERVER_ERROR" && cause instanceof IdempotencyError && cause.reason in REFUSALS)
    throw refusal(cause.reason, cause);

  // tRPC wraps a validator's error as a 400 with a cause. The key stays free, for the corrected input.
  const refused = errorMark(error)?.kind === "refusal";
  if (code === "BAD_REQUEST" && cause && !refused) throw marked(error, { kind: "invalid-input" });

  // The refusal of a nested keyed call is about that call's key, so it is no answer for this one.
  const status = getHTTPStatusCodeFromError(error);
  if (refused || status >= 500 || NOT_FINAL.includes(status)) throw error;
  return { ok: false, code, message };
}

export function fromRejection({ code, message, details }: Answer & { ok: false }, cause: unknown): TRPCError {
  const error = new Rejection({ code: code as TRPC_ERROR_CODE_KEY, message, details, cause });
  return marked(error, { kind: "rejection", details });
}

const CODES = {
  400: "BAD_REQUEST",
  409: "CONFLICT",
  412: "PRECONDITION_FAILED",
  422: "UNPROCESSABLE_CONTENT",
  503: "SERVICE_UNAVAILABLE",
} as const;

/** The delay goes in the body as well as the header, which a streamed batch sends too early to carry it. */
export function refusal(reason: keyof typeof REFUSALS, cause: unknown): TRPCError {
  const { status, message, ...delay } = REFUSALS[reason];
  return marked(new TRPCError({ code: CODES[status], message, cause }), {
    kind: "refusal",
    // A cancelled key is refused only to a nested `once`. To the client it says nothing of this call's own key.
    reason: reason as RefusalReason,
    ...delay,
  });
}
