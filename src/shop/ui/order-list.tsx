import { useInfiniteQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { formatCents } from "../money";
import type { Order } from "../orders/order";
import { useCheckout } from "./checkout";
import styles from "./list.module.css";
import { pollMs, STATUS } from "./order-status";
import { PayAgain } from "./pay-again";
import { useSession } from "./session";

export function OrderList(): ReactNode {
  const { client } = useSession();
  const { data, isError, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: ["orders"],
    queryFn: ({ pageParam }) => client.order.list.query({ cursor: pageParam }),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.nextCursor,
    refetchInterval: ({ state }) => pollMs(state.data?.pages[0]?.orders ?? [], state.dataUpdateCount),
  });
  const orders = data?.pages.flatMap((page) => page.orders);

  return (
    <section id="orders" className={styles.section} aria-labelledby="orders-title">
      <h2 id="orders-title">Your orders</h2>
      {isError && <p className="muted">We cannot read your orders just now.</p>}
      {orders?.length === 0 && <p className="muted">None yet.</p>}
      <ul className={styles.cards}>
        {orders?.map((order) => (
          <OrderCard key={order.id} {...order} />
        ))}
      </ul>
      {hasNextPage && (
        <button type="button" className="button" onClick={() => void fetchNextPage()}>
          Show older orders
        </button>
      )}
    </section>
  );
}

function OrderCard({
  id,
  number,
  status,
  paymentError,
  totalCents,
  items,
  customer,
  createdAt,
}: Order): ReactNode {
  const { state } = useCheckout();
  const inConfirmation = state.status === "succeeded" && state.data.id === id;
  return (
    <li className="card">
      <div className={styles.title}>
        <h3>
          #{number} · {formatCents(totalCents)}
        </h3>
        <span className="badge" data-tone={STATUS[status].tone}>
          {STATUS[status].label}
        </span>
      </div>
      <p>{items.map(({ quantity, name }) => `${quantity} × ${name}`).join(", ")}</p>
      <p className="muted">
        {customer.name} · {createdAt.toLocaleString()}
      </p>
      {status === "payment_failed" && !inConfirmation && (
        <>
          <p>{paymentError}</p>
          <PayAgain orderId={id} />
        </>
      )}
    </li>
  );
}
