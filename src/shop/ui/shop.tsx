"use client";
import type { ReactNode } from "react";
import type { Product } from "../catalogue";
import { Catalogue } from "./catalogue";
import { CheckoutProvider } from "./checkout";
import { CheckoutForm } from "./checkout-form";
import { OrderList } from "./order-list";
import { SessionProvider } from "./session";
import styles from "./shop.module.css";

export interface ShopProps {
  guestId: string;
  products: Product[];
  /** In place of `fetch`. */
  send?: typeof fetch;
  /** Room under "Place order", and beside the form. Both can call `useCheckout`. */
  action?: ReactNode;
  aside?: ReactNode;
}

export function Shop({ guestId, products, send, action, aside }: ShopProps): ReactNode {
  return (
    <SessionProvider key={guestId} guestId={guestId} send={send}>
      <CheckoutProvider products={products}>
        <div className={styles.hero}>
          <h1>
            Click twice. <em>Order once.</em>
          </h1>
          <p className="muted">Good things for your desk, from a checkout that is safe to double-click.</p>
        </div>
        <div className={styles.columns}>
          <Catalogue />
          <CheckoutForm action={action} />
          {aside}
        </div>
        <OrderList />
      </CheckoutProvider>
    </SessionProvider>
  );
}
