import { TRPCError } from "@trpc/server";
import { replay, t } from "../kit";

const answers = new Map<string, string>();

export const idempotent = t.middleware(async ({ ctx, next }) => {
  const key = ctx.headers.get("Idempotency-Key");
  if (!key) throw new TRPCError({ code: "BAD_REQUEST", message: "Send an Idempotency-Key header." });

  const answer = answers.get(key);
  if (answer) return replay(answer);

  const result = await next();
  if (result.ok) answers.set(key, JSON.stringify(result.data));
  return result;
});
