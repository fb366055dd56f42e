import type { ReactNode } from "react";
import { Front } from "../lab/front/front";
import { db } from "../server/db";
import { env } from "../server/env";
import { listProducts } from "../shop/catalogue";
import { listOrders } from "../shop/orders/order";
import { Shop } from "../shop/ui/shop";
import { pageGuest } from "./page-guest";

export default async function Page(): Promise<ReactNode> {
  const guestId = await pageGuest();
  const shop = { guestId, products: await listProducts(db) };
  if (!env.LAB) return <Shop {...shop} />;

  const { orders } = await listOrders(db, guestId, { limit: 1 });
  return <Front key={guestId} {...shop} newest={orders[0]?.number ?? 0} />;
}
