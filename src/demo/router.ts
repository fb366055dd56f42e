import { z } from "zod";
import { transact } from "../server/db";
import { guestProcedure, router } from "../server/trpc";
import { orderInput } from "../shop/input";
import { placeOrder } from "../shop/orders/place-order";
import { tally } from "./tally";

/** What the double-click panel calls. */
export const demoRouter = router({
  order: {
    /** Flawed on purpose: the shop's `order.create`, with its input and its resolver, but no middleware. */
    create: guestProcedure
      .input(orderInput)
      .mutation(({ ctx, input }) => transact(ctx.db, (tx) => placeOrder(tx, ctx.guestId, input))),
  },
  tally: guestProcedure
    .input(z.object({ after: z.int32().min(0) }))
    .query(({ ctx, input }) => tally(ctx.db, ctx.guestId, input.after)),
});

export type DemoRouter = typeof demoRouter;
