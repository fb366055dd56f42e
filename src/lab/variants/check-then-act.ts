import { guestProcedure } from "../../server/trpc";
import { orderInput } from "../../shop/input";
import type { Variant } from "./variant";

/** Flawed on purpose: the usual tutorial's version, which remembers each answer in a Map. */
export const checkThenAct: Variant = ({ answers, placeOrder }) =>
  guestProcedure.input(orderInput).mutation(async ({ ctx, input }) => {
    const key = ctx.idempotency?.key;
    if (answers.has(key)) return answers.get(key);

    const order = await placeOrder(input);
    answers.set(key, order);
    return order;
  });
