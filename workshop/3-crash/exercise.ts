import { TRPCError } from "@trpc/server";
import { NEVER, replay, t } from "../kit";

export const idempotent = t.middleware(async ({ ctx, next }) => {
  const key = ctx.headers.get("Idempotency-Key");
  if (!key) throw new TRPCError({ code: "BAD_REQUEST", message: "Send an Idempotency-Key header." });

  const id = { scope: "everyone", key };
  const claim = { ...id, fingerprint: "", expiresAt: NEVER };
  const where = { scope_key: id };

  // TODO 1: Put everything from here down in one transaction, and use `tx` in place of `ctx.db`.
  const { count } = await ctx.db.idempotencyKey.createMany({ data: claim, skipDuplicates: true });
  if (count === 0) {
    const row = await ctx.db.idempotencyKey.findUniqueOrThrow({ where });
    if (!row.answer) throw new TRPCError({ code: "CONFLICT", message: "Still running. Try again shortly." });
    return replay(row.answer);
  }

  // TODO 2: Hand `tx` to the resolver.
  const result = await next();
  // TODO 3: If the resolver failed, roll back.
  if (result.ok) await ctx.db.idempotencyKey.update({ where, data: { answer: JSON.stringify(result.data) } });
  return result;
});
