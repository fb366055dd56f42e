import { useIsFetching } from "@tanstack/react-query";
import { useRef, useState, type ReactNode, type SubmitEvent } from "react";
import { statusOf } from "../../trpc/query-client";
import { useTRPC } from "../../trpc/react";
import type { TestCard } from "../input";
import { CardChoice } from "./card-choice";
import { useCheckout } from "./checkout";
import { COOKIE_GONE, describe, isUnsettled } from "./describe";
import { draftStore, toDraft } from "./draft";
import styles from "./form.module.css";
import { ActionButtons } from "./notice";
import { isMoving } from "./progress";
import type { LiveOrder } from "./use-order";

/** Focus goes to the heading and not to a field, where a second Enter would place an order. */
export const focusCheckout = (): void => document.getElementById("checkout")?.focus();

/** How an order's payment and receipt stand, and the ways on after a failure. */
export function Payment({ order, payAgain, error }: LiveOrder): ReactNode {
  const { placeOrder, products } = useCheckout();
  const readingStock = useIsFetching(useTRPC().product.pathFilter()) > 0;
  const [chosen, choose] = useState<TestCard>();
  const card = chosen ?? payAgain.variables?.paymentMethod ?? "pm_card_visa";
  const words = useRef<HTMLParagraphElement>(null);
  const { label = "", text = "", actions = [] } = describe(payAgain.state, order) ?? {};

  function pay(event: SubmitEvent): void {
    event.preventDefault();
    // The form shows only when the last try is over, so this is a new one, even with the same card.
    payAgain.reset();
    payAgain.mutate({ orderId: order.id, paymentMethod: card });
    // The form is about to go, and a held Enter must not press it again when it comes back.
    words.current?.focus({ preventScroll: true });
  }

  function reorder(): void {
    const items = order.items.map(({ productId, quantity }) => {
      const stock = products.find(({ id }) => id === productId)?.stock;
      return { productId, quantity: Math.min(quantity, stock ?? quantity) };
    });
    placeOrder.reset();
    payAgain.reset();
    draftStore.update({ ...toDraft({ ...order, items }), paymentMethod: card });
    focusCheckout();
  }

  const unread =
    statusOf(error) === 401 ? COOKIE_GONE : "We cannot read this order just now, so it may have moved on.";
  // A failed order can change as well, since another tab can pay it.
  const mayBeOld = error && (isMoving(order) || order.status === "payment_failed");
  return (
    <>
      <p ref={words} tabIndex={-1}>
        {text || label}
      </p>
      {mayBeOld && text !== unread && <p className="muted">{unread}</p>}
      {actions.includes("pay") && (
        <form className={styles.pay} onSubmit={pay}>
          <CardChoice label="Another card" value={card} onChange={choose} />
          <button className="button primary">Pay with this card</button>
        </form>
      )}
      {actions.includes("reorder") && (
        <button
          type="button"
          className="button primary"
          disabled={readingStock || isUnsettled(placeOrder.state)}
          onClick={reorder}
        >
          Put what is left in the basket
        </button>
      )}
      <ActionButtons actions={actions} of="payment" controls={payAgain} />
    </>
  );
}
