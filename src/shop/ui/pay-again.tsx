import { useState, type ReactNode, type SubmitEvent } from "react";
import { useSubmission } from "../../idempotency/react";
import type { TestCard } from "../input";
import { CardChoice } from "./card-choice";
import styles from "./form.module.css";
import { useSession } from "./session";
import { SubmissionNotice } from "./submission-notice";

export function PayAgain({ orderId }: { orderId: string }): ReactNode {
  const { client, keyed } = useSession();
  const submission = useSubmission(`pay:${orderId}`, client.order.pay.mutate, keyed);
  const { state, submit, reset } = submission;
  const [card, setCard] = useState<TestCard>("pm_card_visa");
  const unsettled = state.status === "sending" || state.status === "offline" || state.status === "unknown";

  function onSubmit(event: SubmitEvent): void {
    event.preventDefault();
    // Another card is another submission. The same card again is only a second click.
    if (state.status === "succeeded" && state.input.paymentMethod !== card) reset();
    submit({ orderId, paymentMethod: card });
  }

  return (
    <form className={styles.stack} onSubmit={onSubmit}>
      <CardChoice
        label="Another card"
        value={unsettled ? state.input.paymentMethod : card}
        disabled={unsettled}
        onChange={setCard}
      />
      <button className="button primary">Pay with this card</button>
      <SubmissionNotice {...submission} />
    </form>
  );
}
