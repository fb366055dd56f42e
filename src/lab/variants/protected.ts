import { idempotent } from "../../idempotency/trpc";
import { router } from "../../server/trpc";
import { orderInput } from "../../shop/input";
import { placeOrder } from "../../shop/orders/place-order";
import { labProcedure } from "../run/probe";
import type { Variant } from "./variant";

/** The shop's `order.create`: the same middleware, input and resolver. */
const create = labProcedure
  .use(idempotent({ store: (ctx) => ctx.keys, scope: (ctx) => ctx.guestId }))
  .input(orderInput)
  .mutation(({ ctx, input }) => placeOrder(ctx.db, ctx.guestId, input, ctx.queues.charge));

export const protectedShop: Variant = () => ({
  router: router({ order: { create } }),
  async keyRows(db, { guestIds }) {
    const where = { scope: { in: guestIds } };
    const rows = await db.idempotencyKey.findMany({ where, orderBy: { createdAt: "asc" } });
    return rows.map(({ key, scope, fingerprint, expiresAt, answer }) => ({
      key,
      scope,
      fingerprint,
      expiresAt: expiresAt.toISOString(),
      answer,
    }));
  },
});
