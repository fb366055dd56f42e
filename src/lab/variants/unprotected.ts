import { transact } from "../../server/db";
import { router } from "../../server/trpc";
import { orderInput } from "../../shop/input";
import { placeOrder } from "../../shop/orders/place-order";
import { labProcedure } from "../run/probe";
import type { Variant } from "./variant";

/** Flawed on purpose: the shop's `order.create` without its middleware. */
export const createUnprotected = labProcedure.input(orderInput).mutation(({ ctx, input }) => {
  return transact(ctx.db, (db) => placeOrder(db, ctx.guestId, input, ctx.queues.charge));
});

export const unprotected: Variant = () => ({
  router: router({ order: { create: createUnprotected } }),
  keyRows: () => Promise.resolve([]),
});
