import { createContext, use, type MouseEvent, type ReactNode } from "react";
import type { PlaceOrder } from "./checkout";
import { describe, type Action, type Description } from "./describe";
import styles from "./form.module.css";

/** Whether orders go to the route that checks their keys. Only the demo turns it off. */
export const ProtectionContext = createContext(true);
export const useProtection = (): boolean => use(ProtectionContext);

type Controls = Pick<PlaceOrder, "resend" | "cancel" | "reset">;

/** Says where the checkout's submission stands, short of success. */
export function SubmissionNotice({ placeOrder }: { placeOrder: PlaceOrder }): ReactNode {
  const description = describe(placeOrder.state, undefined, useProtection());
  if (!description) return null;
  // The buttons stand where a confirmation has its title, so that a second click on one lands on nothing.
  return (
    <div className={styles.stack}>
      <ActionButtons {...description} of="order" controls={placeOrder} />
      <div className={styles.notice} data-tone={description.tone}>
        <h3>{description.label}</h3>
        {description.text && <p>{description.text}</p>}
      </div>
    </div>
  );
}

interface Props extends Pick<Description, "actions"> {
  of: "order" | "payment";
  controls: Controls;
}

export function ActionButtons({ actions, of, controls }: Props): ReactNode {
  const buttons: Partial<Record<Action, [string, () => void]>> = {
    resend: ["Send it again", controls.resend],
    cancel: [`Cancel this ${of}`, controls.cancel],
    stop: ["Stop sending", controls.cancel],
    dismiss: ["I have checked: start afresh", controls.reset],
    reload: ["Reload the page", () => location.reload()],
  };
  return (
    <div className={styles.actions}>
      {actions.map((action) => {
        const [label, onClick] = buttons[action] ?? [];
        return (
          label && (
            <button key={action} type="button" className="button" onClick={onClick}>
              {label}
            </button>
          )
        );
      })}
    </div>
  );
}

/** A click on these buttons replaces them, so the second click of a double click would press another one. */
export function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}
