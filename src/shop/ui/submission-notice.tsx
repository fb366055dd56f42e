import type { ReactNode } from "react";
import type { UseSubmissionResult } from "../../idempotency/react";
import styles from "./form.module.css";

type Props = Pick<UseSubmissionResult<unknown, unknown>, "state" | "resend" | "reset">;

const WHY_STALE = {
  expired: "It is too old to send again safely.",
  "other-owner": "It belongs to another guest of this browser, whose orders you cannot see.",
  "key-reused": "The shop knows its key from another request.",
};

/** Says where a submission stands, short of success. It calls nothing a failure unless the shop said no. */
export function SubmissionNotice({ state, resend, reset }: Props): ReactNode {
  switch (state.status) {
    case "sending":
      return <Notice tone="info" title={state.retries ? "No answer yet. Trying again…" : "Sending…"} />;
    case "offline":
      return (
        <Notice tone="warn" title="You are offline">
          <p>We will send this as soon as you are back, and it will count only once.</p>
        </Notice>
      );
    case "unknown":
      // The button comes first, where a confirmation has its title, so that a second click lands on nothing.
      return (
        <div className={styles.stack}>
          <button type="button" className="button" onClick={resend}>
            Send it again
          </button>
          <Notice tone="warn" title="We could not confirm this">
            <p>It may have gone through. Sending it again is safe: it cannot count twice.</p>
          </Notice>
        </div>
      );
    case "stale":
      return (
        <Notice tone="warn" title="An earlier submission was never confirmed">
          <p>
            {WHY_STALE[state.reason]} Look through <a href="#orders">your orders</a> before you go on.
          </p>
          <button type="button" className="button" onClick={reset}>
            I have checked: start afresh
          </button>
        </Notice>
      );
    case "rejected":
      return (
        <Notice tone="bad" title="That did not go through">
          <p>{(state.error as Error).message}</p>
        </Notice>
      );
  }
}

export function Notice({
  tone,
  title,
  children,
}: {
  tone: string;
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className={styles.notice} data-tone={tone}>
      <h3>{title}</h3>
      {children}
    </div>
  );
}
