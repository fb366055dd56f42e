// A store of the user's own, with the six methods of version 0.1.0 and none of the library's SQL.
import type { Store } from "order-once/prisma";
import { idempotent } from "order-once/trpc";
import { z } from "zod";
import { db } from "./db";
import type { Prisma } from "./generated/client";
import { protectedProcedure, t } from "./trpc";

async function read(client: Prisma.TransactionClient, { scope, key }: { scope: string; key: string }) {
  const row = await client.idempotencyKey.findUnique({ where: { scope_key: { scope, key } } });
  return row?.answer ? { fingerprint: row.fingerprint, answer: row.answer } : undefined;
}

const store: Store<Prisma.TransactionClient> = {
  transaction: (claim, work) =>
    db.$transaction(work, { maxWait: claim.waitMs, timeout: claim.transactionMs }),
  async claim(tx, claim) {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${claim.scope}), hashtext(${claim.key}))`;
    const row = await read(tx, claim);
    return row ? { kind: "finished", ...row } : { kind: "claimed" };
  },
  async save(tx, { scope, key, fingerprint, retentionMs }, answer) {
    const expiresAt = new Date(Date.now() + retentionMs);
    await tx.idempotencyKey.create({ data: { scope, key, fingerprint, answer, expiresAt } });
  },
  find: (claim) => read(db, claim),
  isUnavailable: () => false,
  purge: async () => (await db.idempotencyKey.deleteMany({ where: { expiresAt: { lt: new Date() } } })).count,
};

let runs = 0;
const router = t.router({
  book: protectedProcedure
    .use(idempotent({ store, scope: (ctx) => ctx.userId }))
    .input(z.string())
    .mutation(async ({ ctx, input }) => {
      const booking = await ctx.db.booking.create({ data: { seat: input, userId: ctx.userId } });
      if (++runs === 1) throw new Error("The first run fails after its write.");
      return booking;
    }),
});

const { book } = router.createCaller({ db, userId: "own store", idempotency: { key: "key" } });
const first = await book("1A").catch(String);
const answers = await Promise.all(Array.from({ length: 5 }, () => book("1A")));
const report = {
  first,
  runs,
  rows: await db.booking.count({ where: { userId: "own store" } }),
  differentAnswers: new Set(answers.map(({ id }) => id)).size,
  otherInput: await book("2B").catch(({ code }) => code),
};
console.log(JSON.stringify(report));
process.exit();
