import { useInfiniteQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useTRPC } from "../../trpc/react";
import { formatCents } from "../money";
import type { Order } from "../orders/order";
import { useCheckout } from "./checkout";
import { describe, isUnsettled } from "./describe";
import styles from "./list.module.css";
import { PagedList } from "./paged-list";
import { Payment } from "./payment";
import { neverShrink } from "./pointer";
import { useOrder } from "./use-order";

export function OrderList(): ReactNode {
  const trpc = useTRPC();
  const { state } = useCheckout().placeOrder;
  const query = useInfiniteQuery(
    trpc.order.list.infiniteQueryOptions({}, { getNextPageParam: (page) => page.nextCursor }),
  );
  const orders = query.data?.pages.flatMap((page) => page.orders) ?? [];
  const inDoubt = isUnsettled(state) || state.status === "succeeded";

  return (
    <section className={styles.section} aria-labelledby="orders">
      <h2 id="orders">Your orders</h2>
      <PagedList
        of="orders"
        query={query}
        empty={inDoubt ? "Your order may not be listed yet." : "None yet."}
      >
        {orders.map((order) => (
          <OrderCard key={order.id} listed={order} />
        ))}
      </PagedList>
    </section>
  );
}

function OrderCard({ listed }: { listed: Order }): ReactNode {
  const live = useOrder(listed);
  const { id, number, status, totalCents, items, customer, createdAt, receiptStatus } = live.order;
  const description = describe(live.payAgain.state, live.order);
  const inConfirmation = useCheckout().placeOrder.data?.id === id;
  // The card shrinks once it is paid, but its place in the list does not, so no other card's button moves up.
  return (
    <li ref={!inConfirmation && status === "payment_failed" ? neverShrink : undefined}>
      <div className="card">
        <div className={styles.title}>
          <h3>{`#${number} · ${formatCents(totalCents)}`}</h3>
          <span className="badge" data-tone={description?.tone}>
            {description?.label}
          </span>
        </div>
        <p>{items.map(({ quantity, name }) => `${quantity} × ${name}`).join(", ")}</p>
        <p className="muted">{`${customer.name} · ${createdAt.toLocaleString()}`}</p>
        {!inConfirmation && receiptStatus !== "sent" && <Payment {...live} />}
      </div>
    </li>
  );
}
