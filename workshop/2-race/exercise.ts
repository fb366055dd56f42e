import { TRPCError } from "@trpc/server";
import { NEVER, replay, t } from "../kit";

const answers = new Map<string, string>();

export const idempotent = t.middleware(async ({ ctx, next }) => {
  const key = ctx.headers.get("Idempotency-Key");
  if (!key) throw new TRPCError({ code: "BAD_REQUEST", message: "Send an Idempotency-Key header." });

  const id = { scope: "everyone", key };
  const claim = { ...id, fingerprint: "", expiresAt: NEVER };
  const where = { scope_key: id };

  // TODO 1: Insert `claim`, in place of this look.
  // TODO 2: If the row was there already, replay its answer. If it has none yet, throw CONFLICT.
  const answer = answers.get(key);
  if (answer) return replay(answer);

  const result = await next();
  // TODO 3: Store the answer on the row, and delete the Map.
  if (result.ok) answers.set(key, JSON.stringify(result.data));
  return result;
});
