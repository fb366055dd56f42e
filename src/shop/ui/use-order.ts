import { useQuery, useQueryClient } from "@tanstack/react-query";
import superjson from "superjson";
import { useIdempotentMutation, type UseIdempotentMutationResult } from "../../idempotency/react";
import { isRefusal, refresh } from "../../trpc/query-client";
import { useGuestId, useTRPC, useTRPCClient } from "../../trpc/react";
import type { PayInput } from "../input";
import type { Order } from "../orders/order";
import { usePlaceOrder } from "./checkout";
import { isMoving, newest, pauseMs, stepOf } from "./progress";

export interface LiveOrder {
  order: Order;
  /** The submission that pays it with another card. */
  payAgain: UseIdempotentMutationResult<PayInput, Order>;
  /** Why the last read failed, if it did. */
  error: Error | null;
}

/** A query with this `meta` is read again whenever an order on the page changes. */
export const FOLLOWS_ORDERS = { followsOrders: true };

/** The server holds each watch for three seconds, so this many make half a minute before the pauses grow. */
const EAGER_WATCHES = 10;

/** Follows an order from a copy of it, until nothing about it can change. Callers with one order share the requests. */
export function useOrder(copy: Order): LiveOrder {
  const { id } = copy;
  const [trpc, client, queries] = [useTRPC(), useTRPCClient(), useQueryClient()];
  const queryKey = trpc.order.byId.queryKey({ id });
  const payAgain = useIdempotentMutation<PayInput, Order>(`pay:${id}`, client.order.pay.mutate, {
    owner: useGuestId(),
    transformer: superjson,
    onSettled() {
      // A reset starts the pauses between reads from their shortest again. It must not bring an older copy back.
      const read = queries.getQueryData(queryKey);
      void queries.resetQueries({ queryKey });
      queries.setQueryData(queryKey, read);
      refresh(queries, trpc.product.pathFilter());
    },
  });
  const latest = (read: Order | undefined): Order => newest(copy, payAgain.data, read);
  // A held request takes one of the browser's six connections, so only the order just placed gets one.
  const justPlaced = usePlaceOrder().data?.id === id;

  async function readOrder(): Promise<Order> {
    const shown = latest(queries.getQueryData(queryKey));
    const { status, receiptStatus, cardsTried } = shown;
    const order = await (justPlaced && isMoving(shown)
      ? client.order.watch.query({ id, status, receiptStatus, cardsTried })
      : client.order.byId.query({ id }));
    if (stepOf(order) > stepOf(shown)) {
      refresh(queries, { predicate: ({ meta }) => meta?.followsOrders === true });
      // A failed payment gives its stock back.
      if (order.status === "payment_failed") refresh(queries, trpc.product.pathFilter());
    }
    return order;
  }

  const { data, error } = useQuery({
    queryKey,
    queryFn: readOrder,
    initialData: copy,
    refetchOnMount: justPlaced && isMoving(copy),
    retry: false,
    // Another tab can pay a failed order, so that one is still read when this tab comes back into view.
    enabled: ({ state }) => latest(state.data).status !== "paid" || isMoving(latest(state.data)),
    refetchInterval({ state }) {
      if (!isMoving(latest(state.data)) || isRefusal(state.error)) return false;
      const reads = justPlaced ? Math.max(0, state.dataUpdateCount - EAGER_WATCHES) : state.dataUpdateCount;
      return pauseMs(reads + state.errorUpdateCount);
    },
  });
  return { order: latest(data), payAgain, error };
}
