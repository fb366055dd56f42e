"use client";
import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useTRPC } from "../../trpc/react";
import type { Order } from "../orders/order";
import { usePlaceOrder } from "./checkout";
import { describe } from "./describe";
import styles from "./list.module.css";
import { SubmissionNotice } from "./notice";
import { PagedList } from "./paged-list";
import { FOLLOWS_ORDERS, useOrder } from "./use-order";

export function Inbox(): ReactNode {
  const trpc = useTRPC();
  // An order that was made offline goes out from this page too.
  const placeOrder = usePlaceOrder();
  const recent = useQuery(trpc.order.list.queryOptions({}));
  const orders = [placeOrder.data ?? [], recent.data?.orders ?? []].flat();
  const awaited = [...new Map(orders.map((order) => [order.id, order])).values()].filter(
    ({ receiptStatus }) => receiptStatus !== "sent",
  );

  // Read after the orders, so that each receipt is either in this list or awaited.
  const query = useInfiniteQuery(
    trpc.receipt.page.infiniteQueryOptions(
      {},
      { getNextPageParam: (page) => page.nextCursor, enabled: !recent.isPending, meta: FOLLOWS_ORDERS },
    ),
  );
  const receipts = query.data?.pages.flatMap((page) => page.receipts) ?? [];

  return (
    <section className={styles.section}>
      <h1>Inbox</h1>
      <h2 className="visually-hidden">Receipts</h2>
      <p className="muted">Each paid order sends one receipt.</p>
      <div role="status">
        <SubmissionNotice placeOrder={placeOrder} />
        {awaited.map((order) => (
          <Awaited key={order.id} copy={order} />
        ))}
      </div>
      <PagedList of="receipts" query={query} empty="None yet.">
        {receipts.map(({ orderId, subject, text, sentAt }) => (
          <li key={orderId} className="card">
            <h3>{subject}</h3>
            <p className="muted">{sentAt.toLocaleString()}</p>
            <p className={styles.letter}>{text}</p>
          </li>
        ))}
      </PagedList>
    </section>
  );
}

/** Says why an order has no receipt here, and follows it until one comes. */
function Awaited({ copy }: { copy: Order }): ReactNode {
  const { order, payAgain } = useOrder(copy);
  const { text, label } = describe(payAgain.state, order) ?? {};
  return order.receiptStatus !== "sent" && <p>{`Order #${order.number}: ${text || label}`}</p>;
}
