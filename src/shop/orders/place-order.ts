import { TRPCError } from "@trpc/server";
import { ZodRealError } from "zod";
import type { Db } from "../../server/db";
import { findProducts, takeStock, type Product } from "../catalogue";
import { MAX_QUANTITY, type OrderInput } from "../input";
import { totalCents } from "../money";
import { startPayment } from "../payments/start-payment";
import { priceChanged, soldOut } from "../rejections";
import { toOrder, type Order } from "./order";

/**
 * Knows nothing of keys: called twice, it places two orders. `db` must be a transaction.
 * A `test` order, as the lab places, uses up no order number and gets no charge job.
 */
export async function placeOrder(
  db: Db,
  guestId: string,
  input: OrderInput,
  { test = false } = {},
): Promise<Order> {
  const ids = input.items.map(({ productId }) => productId);
  const products = await findProducts(db, ids);
  const items = priceItems(input.items, products);

  const total = totalCents(items);
  if ((input.expectedTotalCents ?? total) !== total) throw priceChanged(total);

  const scarce = scarceItems(items, products);

  // Two statements. Prisma's nested create would add two more, to read back what it has just written.
  const order = await db.order.create({
    data: { guestId, totalCents: total, ...input.customer, number: test ? 0 : undefined },
  });
  await db.orderItem.createMany({ data: items.map((item) => ({ ...item, orderId: order.id })) });
  await startPayment(db, order, input.paymentMethod, { test });

  // Last, because every other order for these products waits from here until the commit.
  await takeStock(db, scarce);
  return toOrder({ ...order, items });
}

/** One item for each product, at the catalogue's price. A product that is listed twice is added up. */
function priceItems(wanted: OrderInput["items"], products: Product[]): Order["items"] {
  const lines = wanted.map(({ productId, quantity }, index) => {
    // The exact id first, since a catalogue may hold two that differ only in case.
    const product =
      products.find(({ id }) => id === productId) ??
      products.find(({ id }) => id.toLowerCase() === productId.toLowerCase());
    if (!product) throw invalid(["items", index, "productId"], "There is no such product.");
    return { id: product.id, quantity };
  });

  return products.flatMap(({ id, name, priceCents }) => {
    const quantity = lines.reduce((sum, line) => (line.id === id ? sum + line.quantity : sum), 0);
    if (quantity > MAX_QUANTITY) throw invalid(["items"], `Order at most ${MAX_QUANTITY} of one product.`);
    return quantity ? { productId: id, name, priceCents, quantity } : [];
  });
}

/** The items whose stock is counted. One that has plainly sold out is refused here, before anything is written. */
function scarceItems(items: Order["items"], products: Product[]): Order["items"] {
  return items.filter(({ productId, name, quantity }) => {
    const stock = products.find(({ id }) => id === productId)?.stock ?? null;
    if (stock !== null && stock < quantity) throw soldOut(productId, name, stock);
    return stock !== null;
  });
}

/** Shaped like the validator's own error. tRPC would lose the fields of a plain `ZodError`, which is no `Error`. */
function invalid(path: (string | number)[], message: string): TRPCError {
  return new TRPCError({ code: "BAD_REQUEST", cause: new ZodRealError([{ code: "custom", path, message }]) });
}
