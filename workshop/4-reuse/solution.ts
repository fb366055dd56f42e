import { TRPCError } from "@trpc/server";
import { fingerprint, NEVER, replay, t } from "../kit";

export const idempotent = t.middleware(async ({ ctx, next, path, getRawInput }) => {
  const key = ctx.headers.get("Idempotency-Key");
  if (!key) throw new TRPCError({ code: "BAD_REQUEST", message: "Send an Idempotency-Key header." });

  const id = { scope: ctx.guestId, key };
  const claim = { ...id, fingerprint: fingerprint(path, await getRawInput()), expiresAt: NEVER };
  const where = { scope_key: id };

  return ctx.db.$transaction(async (tx) => {
    const { count } = await tx.idempotencyKey.createMany({ data: claim, skipDuplicates: true });
    if (count === 0) {
      const row = await tx.idempotencyKey.findUniqueOrThrow({ where });
      if (row.fingerprint !== claim.fingerprint) {
        throw new TRPCError({ code: "UNPROCESSABLE_CONTENT", message: "This key was for another request." });
      }
      // A row that we can see has committed, and its answer committed with it.
      return replay(row.answer!);
    }

    const result = await next({ ctx: { db: tx } });
    if (!result.ok) throw result.error;
    await tx.idempotencyKey.update({ where, data: { answer: JSON.stringify(result.data) } });
    return result;
  });
});
