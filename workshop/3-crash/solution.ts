import { TRPCError } from "@trpc/server";
import { NEVER, replay, t } from "../kit";

export const idempotent = t.middleware(async ({ ctx, next }) => {
  const key = ctx.headers.get("Idempotency-Key");
  if (!key) throw new TRPCError({ code: "BAD_REQUEST", message: "Send an Idempotency-Key header." });

  const id = { scope: "everyone", key };
  const claim = { ...id, fingerprint: "", expiresAt: NEVER };
  const where = { scope_key: id };

  return ctx.db.$transaction(async (tx) => {
    const { count } = await tx.idempotencyKey.createMany({ data: claim, skipDuplicates: true });
    if (count === 0) {
      const row = await tx.idempotencyKey.findUniqueOrThrow({ where });
      // A row that we can see has committed, and its answer committed with it.
      return replay(row.answer!);
    }

    const result = await next({ ctx: { db: tx } });
    if (!result.ok) throw result.error;
    await tx.idempotencyKey.update({ where, data: { answer: JSON.stringify(result.data) } });
    return result;
  });
});
