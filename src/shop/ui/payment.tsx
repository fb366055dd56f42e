import { useIsFetching } from "@tanstack/react-query";
import { useRef, useState, type ReactNode, type SubmitEvent } from "react";
import { statusOf } from "../../trpc/query-client";
import { useTRPC } from "../../trpc/react";
import type { TestCard } from "../input";
import { CardChoice } from "./card-choice";
import { useCheckout } from "./checkout";
import { COOKIE_GONE, describe, isUnsettled, TOO_LATE } from "./describe";
import { draftStore, toDraft } from "./draft";
import styles from "./form.module.css";
import { ActionButtons, useCancelWasTooLate } from "./notice";
import { focusCheckout } from "./pointer";
import type { LiveOrder } from "./use-order";

/** How an order's payment and receipt stand, and the ways on after a failure. A `title` makes it the confirmation. */
export function Payment({ order, payAgain, error, title }: LiveOrder & { title?: string }): ReactNode {
  const { placeOrder, products } = useCheckout();
  const readingStock = useIsFetching(useTRPC().product.pathFilter()) > 0;
  const [chosen, choose] = useState<TestCard>();
  const [reordered, setReordered] = useState(false);
  const card = chosen ?? payAgain.variables?.paymentMethod ?? "pm_card_visa";
  const words = useRef<HTMLParagraphElement>(null);
  const { tone, label = "", text = "", actions = [] } = describe(payAgain.state, order) ?? {};
  const [orderStands, cardWasTried] = [useCancelWasTooLate(placeOrder), useCancelWasTooLate(payAgain)];
  const tooLate = cardWasTried ? TOO_LATE.payment : title && orderStands && TOO_LATE.order;

  function pay(event: SubmitEvent): void {
    event.preventDefault();
    // The form shows only when the last try is over, so this is a new one, even with the same card.
    payAgain.reset();
    payAgain.mutate({ orderId: order.id, paymentMethod: card });
    // The next order must not go to the declined card. While an order is being sent, the checkout shows its card.
    if (!isUnsettled(placeOrder.state)) draftStore.update({ paymentMethod: card });
    // The form is about to go, and a held Enter must not press it again when it comes back.
    words.current?.focus({ preventScroll: true });
  }

  function reorder(): void {
    const items = order.items.map(({ productId, quantity }) => {
      const stock = products.find(({ id }) => id === productId)?.stock;
      return { productId, quantity: Math.min(quantity, stock ?? quantity) };
    });
    placeOrder.reset();
    draftStore.update(toDraft({ ...order, items }));
    setReordered(true);
    focusCheckout();
  }

  const unread =
    statusOf(error) === 401 ? COOKIE_GONE : "We cannot read this order just now, so it may have moved on.";
  return (
    <>
      <ActionButtons actions={actions} of="payment" submission={payAgain} />
      <div className={title && styles.notice} data-tone={tooLate && tone === "good" ? "warn" : tone}>
        {title && <h3>{title}</h3>}
        {tooLate && <p>{tooLate}</p>}
        <p ref={words} tabIndex={-1}>
          {text || label}
        </p>
        {error && text !== unread && <p className="muted">{unread}</p>}
      </div>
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
      {reordered && <p className="muted">What is left has been put in the basket above.</p>}
    </>
  );
}
