import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, type ReactNode } from "react";
import { formatCents } from "../money";
import type { Order } from "../orders/order";
import { useCheckout } from "./checkout";
import { pollMs, STATUS } from "./order-status";
import { PayAgain } from "./pay-again";
import { useSession } from "./session";
import { Notice } from "./submission-notice";

/** `placed` is the first answer, which a replay repeats for good. How the order stands now is read apart. */
export function Confirmation({ placed }: { placed: Order }): ReactNode {
  const { client } = useSession();
  const { reset } = useCheckout();
  const { data: order } = useQuery({
    queryKey: ["order", placed.id],
    queryFn: () => client.order.byId.query({ id: placed.id }),
    initialData: placed,
    refetchInterval: ({ state }) => pollMs([state.data ?? placed], state.dataUpdateCount),
  });
  // A decline gives the stock back.
  const queries = useQueryClient();
  useEffect(() => void queries.invalidateQueries({ queryKey: ["products"] }), [queries, order.status]);

  function placeAnother(): void {
    reset();
    document.getElementById("customer.name")?.focus({ preventScroll: true });
  }

  const { tone, advice } = STATUS[order.status];
  return (
    <Notice tone={tone} title={`Order #${order.number} placed · ${formatCents(order.totalCents)}`}>
      <p>
        {order.paymentError} {advice}
      </p>
      {order.status === "payment_failed" && <PayAgain orderId={order.id} />}
      <button type="button" className="button" onClick={placeAnother}>
        Place another order
      </button>
    </Notice>
  );
}
