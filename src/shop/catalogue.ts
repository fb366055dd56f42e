import type { Db } from "../server/db";
import type { Product as Row } from "../server/generated/client";
import { soldOut } from "./rejections";

/** A `stock` of null means plenty. */
export type Product = Omit<Row, "position">;

interface Line {
  productId: string;
  quantity: number;
}

export function listProducts(db: Db): Promise<Product[]> {
  return db.product.findMany({ omit: { position: true }, orderBy: { position: "asc" } });
}

/** Ids match in any letter case. Sorted by id, so that two orders never lock the same products the other way round. */
export function findProducts(db: Db, ids: string[]): Promise<Product[]> {
  return db.product.findMany({ where: { id: { in: ids, mode: "insensitive" } }, orderBy: { id: "asc" } });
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
