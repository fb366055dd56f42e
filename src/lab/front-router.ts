import { z } from "zod";
import { transact } from "../server/db";
import { guestProcedure, router } from "../server/trpc";
import { orderInput } from "../shop/input";
import { placeOrder } from "../shop/orders/place-order";
import type { Lab } from "./lab";
import { tally } from "./tally";

/** What the panel on the front page calls. */
export function createFrontRouter(lab: Lab) {
  return router({
    order: {
      /** Flawed on purpose: the shop's `order.create` without its middleware. */
      create: guestProcedure
        .input(orderInput)
        .mutation(({ ctx, input }) => transact(ctx.db, (db) => placeOrder({ ...ctx, db }, input))),
    },
    tally: guestProcedure
      .input(z.object({ after: z.int32().min(0) }))
      .query(({ ctx, input }) => tally(ctx.db, lab, ctx.guestId, input.after)),
  });
}

export type FrontRouter = ReturnType<typeof createFrontRouter>;
