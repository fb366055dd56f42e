import type { ReactNode, SubmitEvent } from "react";
import { formatCents } from "../money";
import { CardChoice } from "./card-choice";
import { useCheckout } from "./checkout";
import { Confirmation } from "./confirmation";
import { SAMPLE_CUSTOMER, toInput, type Draft } from "./draft";
import styles from "./form.module.css";
import { SubmissionNotice } from "./submission-notice";

/** Whatever appears comes in below the buttons, so that nothing new lands under a second click. */
export function CheckoutForm({ action }: { action?: ReactNode }): ReactNode {
  const checkout = useCheckout();
  const { products, draft, edit, problems, ready, locked, place, state } = checkout;
  const { items, expectedTotalCents } = toInput(draft, products);
  const count = items.reduce((sum, { quantity }) => sum + quantity, 0);

  function onSubmit(event: SubmitEvent): void {
    event.preventDefault();
    document.getElementById(place() ?? "")?.focus();
  }

  return (
    <section className={`card ${styles.stack}`} aria-labelledby="checkout">
      <form className={styles.stack} onSubmit={onSubmit} noValidate>
        <div className={styles.row}>
          <h2 id="checkout">Checkout</h2>
          <button
            type="button"
            className={`button ${styles.small}`}
            disabled={locked}
            onClick={() => edit({ customer: SAMPLE_CUSTOMER })}
          >
            Use sample details
          </button>
        </div>
        <Field name="name" label="Name" autoComplete="name" />
        <Field name="email" label="Email" autoComplete="email" inputMode="email" autoCapitalize="none" />
        <Field name="address" label="Address" autoComplete="street-address" />
        <CardChoice
          value={draft.paymentMethod}
          disabled={locked}
          onChange={(paymentMethod) => edit({ paymentMethod })}
        />
        <div id="items" tabIndex={-1}>
          <p className={styles.total}>
            <span>
              Total <span className="muted">for {count === 1 ? "1 item" : `${count} items`}</span>
            </span>
            <b>{formatCents(expectedTotalCents)}</b>
          </p>
          {problems.items && <p className={styles.problem}>{problems.items}</p>}
        </div>
        {/* Never disabled while sending: both clicks reach the server, and the server does the work. */}
        <button className={`button primary ${styles.place}`} disabled={!ready}>
          Place order
        </button>
        {action}
      </form>
      <div role="status" className={styles.status}>
        {state.status === "succeeded" ? (
          <Confirmation placed={state.data} />
        ) : (
          <SubmissionNotice {...checkout} />
        )}
      </div>
    </section>
  );
}

interface FieldProps {
  name: keyof Draft["customer"];
  label: string;
  autoComplete: string;
  inputMode?: "email";
  autoCapitalize?: "none";
}

function Field({ name, label, ...hints }: FieldProps): ReactNode {
  const { draft, edit, problems, locked } = useCheckout();
  const id = `customer.${name}`;
  const problem = problems[id];
  return (
    <div className={styles.field}>
      <label htmlFor={id}>{label}</label>
      <input
        {...hints}
        id={id}
        name={name}
        value={draft.customer[name]}
        onChange={({ target }) => edit({ customer: { ...draft.customer, [name]: target.value } })}
        required
        readOnly={locked}
        aria-invalid={problem !== undefined}
        aria-describedby={problem && `${id}.problem`}
      />
      {problem && (
        <p id={`${id}.problem`} className={styles.problem}>
          {problem}
        </p>
      )}
    </div>
  );
}
