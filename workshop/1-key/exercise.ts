import { TRPCError } from "@trpc/server";
import { replay, t } from "../kit";

const answers = new Map<string, string>();

export const idempotent = t.middleware(async ({ ctx, next }) => {
  const key = ctx.headers.get("Idempotency-Key");
  // TODO 1: With no key, throw a TRPCError with the code BAD_REQUEST.

  // TODO 2: If `answers` holds an answer for this key, return `replay(answer)`.

  const result = await next();
  // TODO 3: If `result.ok`, keep `JSON.stringify(result.data)` in `answers`.
  return result;
});
