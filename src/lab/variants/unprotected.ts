import { guestProcedure } from "../../server/trpc";
import { orderInput } from "../../shop/input";
import type { Variant } from "./variant";

/** Flawed on purpose: the shop's `order.create` without its middleware. */
export const unprotected: Variant = ({ placeOrder }) =>
  guestProcedure.input(orderInput).mutation(({ input }) => placeOrder(input));
