import type { ErrorMark } from "../protocol";

/** What tRPC's client puts on an error. A lost connection or a gateway's HTML page leaves no `data`. */
interface ClientError {
  data?: { httpStatus?: number; idempotency?: ErrorMark | null } | null;
  meta?: { response?: { headers?: Headers } };
}

export type Verdict =
  /** No attempt with this key and input has succeeded, and none will. */
  | "final"
  /** This attempt may have done the work, or the next one may. */
  | "retry"
  /** This attempt did nothing, which says nothing about the others. */
  | "turned-away"
  /** The key has an answer that is not ours to see. */
  | "key-reused";

export function judge(error: unknown): Verdict {
  const { httpStatus, idempotency: mark } = (error as ClientError | undefined)?.data ?? {};
  // Both come from behind the claim, so the server knew that the key held no success.
  if (mark?.kind === "rejection" || mark?.kind === "invalid-input") return "final";
  if (mark?.reason === "key-reused") return "key-reused";
  // The answer was lost or the server failed, perhaps after it committed.
  if (!httpStatus || httpStatus >= 500) return "retry";
  // Timed out, still in progress, or asked to slow down.
  if (httpStatus === 408 || httpStatus === 409 || httpStatus === 429) return "retry";
  // A 401, say: the session may have ended after an earlier attempt got through.
  return "turned-away";
}

/** About ten seconds in all: enough for a server to restart, and about as long as a person will watch. */
const BACKOFF_MS = [400, 800, 1600, 3200, 6400];
/** Past this, say so and let the person choose when to resend. */
const LONGEST_WAIT_MS = 60_000;

/** How long to wait before the next attempt, or `undefined` when the retries are used up. */
export function retryDelayMs(
  error: unknown,
  retries: number,
  now: number,
  random: number,
): number | undefined {
  const backoffMs = BACKOFF_MS[retries];
  if (backoffMs === undefined) return undefined;
  // Jitter, so that the clients of a restarted server do not all come back at once.
  const delayMs = retryAfterMs(error, now) + (backoffMs * (1 + random)) / 2;
  return delayMs <= LONGEST_WAIT_MS ? delayMs : undefined;
}

/** `Retry-After` is a number of seconds or a date. */
function retryAfterMs(error: unknown, now: number): number {
  const { data, meta }: ClientError = error ?? {};
  const inBody = data?.idempotency?.kind === "refusal" ? data.idempotency.retryAfterSeconds : undefined;
  const after = String(inBody ?? meta?.response?.headers?.get("Retry-After"));
  const ms = /^\d+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - now;
  return ms > 0 ? ms : 0;
}
