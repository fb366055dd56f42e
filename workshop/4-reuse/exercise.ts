import { TRPCError } from "@trpc/server";
import { fingerprint, NEVER, replay, t } from "../kit";

export const idempotent = t.middleware(async ({ ctx, next, path, getRawInput }) => {
  const key = ctx.headers.get("Idempotency-Key");
  if (!key) throw new TRPCError({ code: "BAD_REQUEST", message: "Send an Idempotency-Key header." });

  // TODO 3: Make the key private to `ctx.guestId`.
  const id = { scope: "everyone", key };
  // TODO 1: Store a fingerprint of `path` and the raw input.
  const claim = { ...id, fingerprint: "", expiresAt: NEVER };
  const where = { scope_key: id };

  return ctx.db.$transaction(async (tx) => {
    const { count } = await tx.idempotencyKey.createMany({ data: claim, skipDuplicates: true });
    if (count === 0) {
      const row = await tx.idempotencyKey.findUniqueOrThrow({ where });
      // TODO 2: If the row has another fingerprint, throw UNPROCESSABLE_CONTENT.
      // A row that we can see has committed, and its answer committed with it.
      return replay(row.answer!);
    }

    const result = await next({ ctx: { db: tx } });
    if (!result.ok) throw result.error;
    await tx.idempotencyKey.update({ where, data: { answer: JSON.stringify(result.data) } });
    return result;
  });
});
