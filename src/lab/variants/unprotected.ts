import { transact } from "../../server/db";
import { guestProcedure, router } from "../../server/trpc";
import { orderInput } from "../../shop/input";
import { placeOrder } from "../../shop/orders/place-order";
import type { Variant } from "./variant";

/** Flawed on purpose: the shop's `order.create` without its middleware. */
export const createUnprotected = guestProcedure.input(orderInput).mutation(({ ctx, input }) => {
  return transact(ctx.db, (db) => placeOrder({ ...ctx, db }, input));
});

export const unprotected: Variant = () => ({
  router: router({ order: { create: createUnprotected } }),
  keyRows: () => Promise.resolve([]),
});
