import { Rejection } from "../idempotency/trpc";
import { formatCents } from "./money";

// Every final "no" of the shop. 412, because 409 and 422 already tell a client something about its key.
const code = "PRECONDITION_FAILED";

export const soldOut = (productId: string, name: string, available: number): Rejection =>
  new Rejection({
    code,
    message: available ? `${name}: only ${available} left.` : `${name} has sold out.`,
    details: { reason: "sold-out", productId, available },
  });

export const priceChanged = (totalCents: number): Rejection =>
  new Rejection({
    code,
    message: `The total is now ${formatCents(totalCents)}. Check it, then order again.`,
    details: { reason: "price-changed", totalCents },
  });

export const notPayable = (orderStatus: string): Rejection =>
  new Rejection({
    code,
    message: "This order is not waiting for another card.",
    details: { reason: "not-payable", orderStatus },
  });
