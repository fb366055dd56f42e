import { TRPCError } from "@trpc/server";
import { ZodRealError } from "zod";
import type { Db } from "../../server/db";
import type { Queue } from "../../server/jobs";
import { takeStock, type Product } from "../catalogue";
import { MAX_QUANTITY, type OrderInput } from "../input";
import { totalCents } from "../money";
import { startPayment } from "../payments/start-payment";
import { priceChanged } from "../rejections";
import { toOrder, withItems, type Order } from "./order";

/** Knows nothing of keys: called twice, it places two orders. `db` must be a transaction. */
export async function placeOrder(
  db: Db,
  guestId: string,
  input: OrderInput,
  charges?: Queue,
): Promise<Order> {
  const ids = input.items.map(({ productId }) => productId);
  const products = await db.product.findMany({ where: { id: { in: ids } }, orderBy: { id: "asc" } });
  const items = priceItems(input.items, products);

  const total = totalCents(items);
  if ((input.expectedTotalCents ?? total) !== total) throw priceChanged(total);

  const scarce = items.filter((_, index) => products[index]?.stock !== null);
  await takeStock(db, scarce);

  const order = await db.order.create({
    data: { guestId, totalCents: total, ...input.customer, items: { createMany: { data: items } } },
    include: withItems,
  });
  await startPayment(db, order, input.paymentMethod, charges);
  return toOrder(order);
}

/** One item for each product, at the catalogue's price. A product that is listed twice is added up. */
function priceItems(wanted: OrderInput["items"], products: Product[]): Order["items"] {
  const unknown = wanted.findIndex(({ productId }) => !products.some(({ id }) => id === productId));
  if (unknown >= 0) throw invalid(["items", unknown, "productId"], "There is no such product.");

  return products.map(({ id, name, priceCents }) => {
    const quantity = wanted.reduce((sum, item) => (item.productId === id ? sum + item.quantity : sum), 0);
    if (quantity > MAX_QUANTITY) throw invalid(["items"], `Order at most ${MAX_QUANTITY} of one product.`);
    return { productId: id, name, priceCents, quantity };
  });
}

/** Shaped like the validator's own error. tRPC would lose the fields of a plain `ZodError`, which is no `Error`. */
function invalid(path: (string | number)[], message: string): TRPCError {
  return new TRPCError({ code: "BAD_REQUEST", cause: new ZodRealError([{ code: "custom", path, message }]) });
}
