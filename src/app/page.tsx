import type { ReactNode } from "react";
import { Front } from "../lab/front/front";
import { runningApp } from "../lab/running-app";
import { listProducts } from "../shop/catalogue";
import { listOrders } from "../shop/orders/order";
import { Shop } from "../shop/ui/shop";
import { pageGuest } from "./page-guest";

export default async function Page(): Promise<ReactNode> {
  const guestId = await pageGuest();
  const { services, lab } = runningApp();
  const shop = { guestId, products: await listProducts(services.db) };
  if (!lab) return <Shop {...shop} />;

  const { orders } = await listOrders(services.db, guestId, { limit: 1 });
  return <Front key={guestId} {...shop} newest={orders[0]?.number ?? 0} />;
}
