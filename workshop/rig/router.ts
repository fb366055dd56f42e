import { TRPCError } from "@trpc/server";
import { z } from "zod";
import type { Db } from "../../src/server/db";
import type { Order } from "../../src/server/generated/client";
import { t } from "../kit";
import type { Life } from "./life";

const MUG_CENTS = 1800;

const orderInput = z.object({ mugs: z.int().min(1), address: z.string() });
export type OrderInput = z.infer<typeof orderInput>;

export type Middleware = Parameters<typeof t.procedure.use<object>>[0];

/** The rest of the resolver, once the order is written. */
export type AfterOrder = (db: Db, order: Order) => Promise<void>;

/** The workshop's whole shop. Its resolver knows nothing of keys: run twice, it places two orders. */
export function createRouter(idempotent: Middleware, { reach }: Life, afterOrder?: AfterOrder) {
  const placeOrder = t.procedure
    .use(idempotent)
    .input(orderInput)
    .mutation(async ({ ctx: { db, guestId }, input: { mugs, address } }) => {
      await reach("before the order");
      const order = await db.order.create({
        data: { guestId, address, totalCents: mugs * MUG_CENTS, name: guestId, email: "guest@example.com" },
      });
      await afterOrder?.(db, order);
      await reach("after the order");
      return { id: order.id, mugs, address };
    });

  return t.router({ order: { create: placeOrder, sendGift: placeOrder } });
}

export type Router = ReturnType<typeof createRouter>;

/** An error that a check throws from the resolver on purpose. */
export const PLANTED_ERROR = new TRPCError({
  code: "INTERNAL_SERVER_ERROR",
  message: "A bug in the resolver",
});
