import { db } from "../../server/db";
import { guestProcedure } from "../../server/trpc";
import { orderInput } from "../../shop/input";
import type { Variant } from "./variant";

/** Flawed on purpose: the tutorial's SQL version, which wins the race by committing an empty row first. */
export const placeholder: Variant = ({ sql, placeOrder }) =>
  guestProcedure.input(orderInput).mutation(async ({ ctx, input }) => {
    const key = ctx.idempotency?.key;
    const [inserted] = await sql`
      INSERT INTO lab.placeholders (key) VALUES (${key}) ON CONFLICT DO NOTHING RETURNING key`;

    if (!inserted) {
      const [row] = await sql<{ answer: unknown }>`SELECT answer FROM lab.placeholders WHERE key = ${key}`;
      return row?.answer;
    }

    const order = await placeOrder(input);
    await sql`UPDATE lab.placeholders SET answer = ${JSON.stringify(order)}::json WHERE key = ${key}`;
    return order;
  });

/** Its retention: a clean-up job. */
export async function purgePlaceholders(): Promise<void> {
  await db.$executeRaw`DELETE FROM lab.placeholders WHERE created_at < now() - interval '24 hours'`;
}
