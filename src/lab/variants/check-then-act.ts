import { transact } from "../../server/db";
import { router } from "../../server/trpc";
import { orderInput } from "../../shop/input";
import type { Order } from "../../shop/orders/order";
import { placeOrder } from "../../shop/orders/place-order";
import { labProcedure } from "../run/probe";
import type { Variant } from "./variant";

/** Flawed on purpose: the usual tutorial's version, which remembers each answer in a Map. */
export const checkThenAct: Variant = () => {
  const answers = new Map<string | undefined, Order>();

  const create = labProcedure.input(orderInput).mutation(async ({ ctx, input }) => {
    const key = ctx.idempotency?.key;
    if (answers.has(key)) return answers.get(key);

    const order = await transact(ctx.db, (db) => placeOrder(db, ctx.guestId, input, ctx.queues.charge));
    answers.set(key, order);
    return order;
  });

  return {
    router: router({ order: { create } }),
    keyRows: () =>
      Promise.resolve([...answers].map(([key = "", order]) => ({ key, answer: JSON.stringify(order) }))),
  };
};
