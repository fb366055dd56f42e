import { createContext, use, type ReactNode } from "react";
import type { UseIdempotentMutationResult } from "../../idempotency/react";
import { describe, TOO_LATE, type Action, type Description } from "./describe";
import styles from "./form.module.css";
import { createTabStore, useTabStore } from "./tab-store";

/** Whether orders go to the route that checks their keys. Only the demo turns it off. */
export const ProtectionContext = createContext(true);
export const useProtection = (): boolean => use(ProtectionContext);

type Submission = Pick<
  UseIdempotentMutationResult<unknown, unknown>,
  "state" | "resend" | "cancel" | "reset"
>;

const lastCancel = createTabStore("last-cancel", { key: "" });

/** A cancel that finds the work done ends as a success, which must not look as if cancelling had done the work. */
export function useCancelWasTooLate({ state }: Submission): boolean {
  const { key } = useTabStore(lastCancel);
  return state.status === "succeeded" && state.key === key;
}

/** Says where the checkout's submission stands, short of an ordinary success. */
export function SubmissionNotice({ placeOrder }: { placeOrder: Submission }): ReactNode {
  const description = describe(placeOrder.state, undefined, useProtection());
  if (useCancelWasTooLate(placeOrder)) return <p>{TOO_LATE.order}</p>;
  if (!description) return null;
  return (
    <>
      <ActionButtons actions={description.actions} of="order" submission={placeOrder} />
      <div className={styles.notice} data-tone={description.tone}>
        <h3>{description.label}</h3>
        {description.text && <p>{description.text}</p>}
      </div>
    </>
  );
}

interface Props extends Pick<Description, "actions"> {
  of: "order" | "payment";
  submission: Submission;
}

/** Put these buttons above the words. When they go, the words take their place, and a second press hits nothing. */
export function ActionButtons({ actions, of, submission }: Props): ReactNode {
  function cancel(): void {
    if ("key" in submission.state) lastCancel.update({ key: submission.state.key });
    submission.cancel();
  }
  const buttons: Partial<Record<Action, [string, () => void]>> = {
    resend: ["Send it again", submission.resend],
    cancel: [`Cancel this ${of}`, cancel],
    stop: ["Stop sending", cancel],
    dismiss: ["Start afresh", submission.reset],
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
