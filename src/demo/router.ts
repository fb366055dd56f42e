import { transact } from "../server/db";
import { guestProcedure, router } from "../server/trpc";
import { orderInput } from "../shop/input";
import { placeOrder } from "../shop/orders/place-order";
import { tally, tallyInput } from "./tally";

/** What the double-click panel calls. */
export const demoRouter = router({
  order: {
    /** Flawed on purpose: the shop's `order.create`, with its input and its resolver, but no middleware. */
    create: guestProcedure.input(orderInput).mutation(({ ctx, input }) =>
      transact(ctx.db, async (tx) => {
        const order = await placeOrder(tx, ctx.guestId, input);
        // Noted only so that the panel can count the orders whose answers were lost.
        const key = ctx.idempotency.key?.slice(0, 255);
        if (key) await tx.demoOrder.create({ data: { orderId: order.id, key } });
        return order;
      }),
    ),
  },
  tally: guestProcedure.input(tallyInput).query(({ ctx, input }) => tally(ctx.db, ctx.guestId, input)),
});

export type DemoRouter = typeof demoRouter;
