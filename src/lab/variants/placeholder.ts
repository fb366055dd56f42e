import { transact, type Db } from "../../server/db";
import { router } from "../../server/trpc";
import { orderInput } from "../../shop/input";
import { placeOrder } from "../../shop/orders/place-order";
import { labProcedure } from "../run/probe";
import type { KeyRow } from "../run/run";
import type { Variant } from "./variant";

/** Flawed on purpose: the tutorial's SQL version, which wins the race by committing an empty row first. */
const create = labProcedure.input(orderInput).mutation(async ({ ctx, input }) => {
  const key = ctx.idempotency?.key;
  const inserted = await ctx.db.$executeRaw`
    INSERT INTO lab.placeholders (key) VALUES (${key}) ON CONFLICT DO NOTHING`;

  if (!inserted) {
    const [row] = await ctx.db.$queryRaw<{ answer: unknown }[]>`
      SELECT answer FROM lab.placeholders WHERE key = ${key}`;
    return row?.answer;
  }

  const order = await transact(ctx.db, (db) => placeOrder(db, ctx.guestId, input, ctx.queues.charge));
  await ctx.db.$executeRaw`
    UPDATE lab.placeholders SET answer = ${JSON.stringify(order)}::json WHERE key = ${key}`;
  return order;
});

/** Its retention: a clean-up job. */
export async function purgePlaceholders(db: Db): Promise<void> {
  await db.$executeRaw`DELETE FROM lab.placeholders WHERE created_at < now() - interval '24 hours'`;
}

export const placeholder: Variant = () => ({
  router: router({ order: { create } }),
  keyRows: (db, { keys }) =>
    db.$queryRaw<KeyRow[]>`
      SELECT key, answer::text FROM lab.placeholders WHERE key = ANY (${keys}) ORDER BY created_at`,
});
