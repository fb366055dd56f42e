import { useEffect, type ReactNode } from "react";
import { formatCents } from "../money";
import type { Order } from "../orders/order";
import { useCheckout } from "./checkout";
import { draftStore } from "./draft";
import styles from "./form.module.css";
import { SubmissionNotice } from "./notice";
import { Payment } from "./payment";
import { focusCheckout, ignoreSecondClick } from "./pointer";
import { useOrder } from "./use-order";

/** What came of "Place order". `repeated` says that it was pressed again after the order was placed. */
export function Result({ repeated }: { repeated: boolean }): ReactNode {
  const { placeOrder } = useCheckout();
  const { state } = placeOrder;
  return (
    <div role="status" className={styles.result} onClickCapture={ignoreSecondClick}>
      {state.status === "succeeded" ? (
        <Confirmation key={state.key} placed={state.data} repeated={repeated} />
      ) : (
        <SubmissionNotice placeOrder={placeOrder} />
      )}
    </div>
  );
}

/** `placed` is the first answer, which a replay repeats for good. `useOrder` reads how the order stands since. */
function Confirmation({ placed, repeated }: { placed: Order; repeated: boolean }): ReactNode {
  const { placeOrder } = useCheckout();
  const live = useOrder(placed);

  // The form still holds the card that was declined here, and does not know which card the other window used.
  const lastTriedHere = (live.payAgain.data ?? placed).cardsTried;
  const paidElsewhere = live.order.status === "paid" && live.order.cardsTried > lastTriedHere;
  useEffect(() => {
    if (paidElsewhere) draftStore.update({ paymentMethod: draftStore.initial.paymentMethod });
  }, [paidElsewhere]);

  function placeAnother(): void {
    placeOrder.reset();
    focusCheckout();
  }

  return (
    <>
      <Payment {...live} title={`Order #${placed.number} placed · ${formatCents(placed.totalCents)}`} />
      <div className={styles.lastRow}>
        <button type="button" className={`button ${styles.small}`} onClick={placeAnother}>
          Place another order
        </button>
        {repeated && <p className="muted">Already placed: nothing new was ordered.</p>}
      </div>
    </>
  );
}
