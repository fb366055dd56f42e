import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import type { SubmissionState } from "../../idempotency/react";
import { refresh } from "../../trpc/query-client";
import { useTRPC } from "../../trpc/react";
import type { Product } from "../catalogue";
import type { OrderInput } from "../input";
import type { Order } from "../orders/order";

/** Keeps the list of orders and the stock in step with the checkout's submission, with as few requests as it can. */
export function useListUpdates(state: SubmissionState<OrderInput, Order>, products: Product[]): void {
  const trpc = useTRPC();
  const queries = useQueryClient();

  function list(order: Order): void {
    const queryKey = trpc.order.list.infiniteQueryKey({});
    const read = queries.getQueryState(queryKey);
    // A read that is under way may have missed the order, and one that failed may have missed more.
    if (read?.status !== "success" || read.fetchStatus !== "idle") return refresh(queries, { queryKey });
    queries.setQueryData(queryKey, (data) => {
      const [first, ...older] = data?.pages ?? [];
      if (!data || !first || first.orders.some(({ id }) => id === order.id)) return data;
      return { ...data, pages: [{ ...first, orders: [order, ...first.orders] }, ...older] };
    });
  }

  const update = useEffectEvent(() => {
    if (state.status === "idle" || state.status === "sending") return;
    // The order may exist though no answer came, and a rejection means that the stock or a price has changed.
    if (state.status !== "succeeded") return refresh(queries, {});
    list(state.data);
    const scarce = products.filter(({ stock }) => stock !== null).map(({ id }) => id);
    if (state.data.items.some(({ productId }) => scarce.includes(productId))) {
      refresh(queries, trpc.product.pathFilter());
    }
  });
  useEffect(() => update(), [state.status]);
}
