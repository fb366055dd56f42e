import type { TRPC_ERROR_CODE_KEY, TRPCError } from "@trpc/server";
import { getHTTPStatusCodeFromError } from "@trpc/server/http";
import type { Transformer } from "../protocol";
import { marked, Rejection } from "./errors";

export type Result = { ok: true; data: unknown } | { ok: false; error: TRPCError };

/** What the `answer` column holds, once transformed. Rows outlive releases: add to this, never change it. */
type Stored =
  { ok: true; data: unknown } | { ok: false; code: TRPC_ERROR_CODE_KEY; message: string; details?: unknown };

/** These say "not now" rather than "no": sign in, try again, slow down, you hung up. */
const NOT_FINAL = [401, 408, 429, 499];

/** Turns what `next()` gave into an answer to store, or throws if there is no final answer. */
export function toAnswer(result: Result, transformer: Transformer): { answer: string; rejected: boolean } {
  const stored: Stored = result.ok ? { ok: true, data: result.data } : toRejection(result.error);
  return { answer: JSON.stringify(transformer.serialize(stored), refuseStreams), rejected: !stored.ok };
}

/** The first attempt is answered from the stored text too, so a replay cannot differ from it. */
export function fromAnswer(answer: string, transformer: Transformer): Result {
  const stored = transformer.deserialize(JSON.parse(answer)) as Stored;
  if (stored.ok) return stored;
  return { ok: false, error: marked(new Rejection(stored), { kind: "rejection", details: stored.details }) };
}

// `next()` does not throw, it returns its error. Each `throw` here is what rolls the transaction back.
function toRejection(error: TRPCError): Stored {
  const { code, message } = error;
  if (error instanceof Rejection) return { ok: false, code, message, details: error.details };

  // This is how tRPC wraps a validator's error. The key stays free, for the corrected input.
  if (code === "BAD_REQUEST" && error.cause) throw marked(error, { kind: "invalid-input" });

  const status = getHTTPStatusCodeFromError(error);
  if (status >= 500 || NOT_FINAL.includes(status)) throw error;
  return { ok: false, code, message };
}

/** JSON would store each of these as `{}`, and a generator would do its work after the commit. */
function refuseStreams(_name: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  const pending = "then" in value && typeof value.then === "function";
  if (pending || Symbol.asyncIterator in value || value instanceof Blob || value instanceof Response) {
    throw new Error(
      "An idempotent procedure must return plain data: a stream, file or promise cannot be replayed.",
    );
  }
  return value;
}
