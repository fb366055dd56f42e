import { idempotent } from "../../idempotency/trpc";
import { guestProcedure } from "../../server/trpc";
import { orderInput } from "../../shop/input";
import type { Variant } from "./variant";

/** The shop's own `order.create`: the library's middleware, then `placeOrder` in its transaction. */
export const orderOnce: Variant = ({ store, limits, placeOrder }) =>
  guestProcedure
    .use(idempotent({ store, ...limits, scope: (ctx) => ctx.guestId }))
    .input(orderInput)
    .mutation(({ ctx, input }) => placeOrder(input, ctx.db));
