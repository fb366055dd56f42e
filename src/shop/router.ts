import { checkHealth } from "../server/health";
import { guestProcedure, idempotentProcedure, publicProcedure, router } from "../server/trpc";
import { listProducts } from "./catalogue";
import { byIdInput, inboxInput, listInput, orderInput, payInput, watchInput } from "./input";
import { findOrder, listOrders } from "./orders/order";
import { payOrder } from "./orders/pay-order";
import { placeOrder } from "./orders/place-order";
import { watchOrder } from "./orders/watch-order";
import { listReceipts } from "./receipts/inbox";

export const shopRouter = router({
  health: publicProcedure.query(({ ctx }) => checkHealth(ctx)),
  product: {
    list: publicProcedure.query(({ ctx }) => listProducts(ctx.db)),
  },
  order: {
    create: idempotentProcedure
      .input(orderInput)
      .mutation(({ ctx, input }) => placeOrder(ctx.db, ctx.guestId, input)),
    pay: idempotentProcedure
      .input(payInput)
      .mutation(({ ctx, input }) => payOrder(ctx.db, ctx.guestId, input)),
    byId: guestProcedure.input(byIdInput).query(({ ctx, input }) => findOrder(ctx.db, ctx.guestId, input.id)),
    watch: guestProcedure.input(watchInput).query(({ ctx, input }) => watchOrder(ctx.db, ctx.guestId, input)),
    list: guestProcedure.input(listInput).query(({ ctx, input }) => listOrders(ctx.db, ctx.guestId, input)),
  },
  receipt: {
    page: guestProcedure
      .input(inboxInput)
      .query(({ ctx, input }) => listReceipts(ctx.db, ctx.guestId, input)),
    list: guestProcedure.query(
      async ({ ctx }) => (await listReceipts(ctx.db, ctx.guestId, { limit: 50 })).receipts,
    ),
  },
});

export type ShopRouter = typeof shopRouter;
