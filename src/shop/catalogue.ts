import { z } from "zod";
import type { Db } from "../server/db";
import { shared } from "../server/shared";
import { soldOut } from "./rejections";

export interface Product {
  id: string;
  name: string;
  description: string;
  priceCents: number;
  /** Null means plenty. */
  stock: number | null;
}

interface Line {
  productId: string;
  quantity: number;
}

const scarceWhenLastRead = shared("scarce-products", () => new Map<string, boolean>());

const basket = z.object({ items: z.array(z.object({ productId: z.string() })) });

/** A hint that costs no query. It decides only where an order waits for its turn. */
export function asksForScarce(input: unknown): boolean {
  const items = basket.safeParse(input).data?.items ?? [];
  return items.some(({ productId }) => scarceWhenLastRead.get(productId));
}

function noteScarce(products: Product[]): Product[] {
  for (const { id, stock } of products) scarceWhenLastRead.set(id, stock !== null);
  return products;
}

export function listProducts(db: Db): Promise<Product[]> {
  return db.product.findMany({ omit: { position: true }, orderBy: { position: "asc" } }).then(noteScarce);
}

/** Sorted by id, so that two orders never lock the same products the other way round. */
export function findProducts(db: Db, ids: string[]): Promise<Product[]> {
  return db.product.findMany({ where: { id: { in: ids } }, orderBy: { id: "asc" } }).then(noteScarce);
}

export async function takeStock(db: Db, lines: Line[]): Promise<void> {
  for (const { productId: id, quantity } of lines) {
    // Check and take in one statement: two shoppers who both look first both see the last one.
    const where = { id, stock: { gte: quantity } };
    const { count } = await db.product.updateMany({ where, data: { stock: { decrement: quantity } } });
    if (count > 0) continue;
    const { name, stock } = await db.product.findUniqueOrThrow({ where: { id } });
    if (stock !== null) throw soldOut(id, name, stock);
  }
}

export async function returnStock(db: Db, lines: Line[]): Promise<void> {
  for (const { productId: id, quantity } of lines) {
    await db.product.updateMany({
      where: { id, stock: { not: null } },
      data: { stock: { increment: quantity } },
    });
  }
}
