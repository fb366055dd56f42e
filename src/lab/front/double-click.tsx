import type { MouseEvent, ReactNode } from "react";
import { flushSync } from "react-dom";
import { useCheckout } from "../../shop/ui/checkout";
import { SAMPLE_CUSTOMER } from "../../shop/ui/draft";

/** For touch and keyboard: submits the real form twice, with sample details if it is still empty. */
export function DoubleClick(): ReactNode {
  const { draft, edit, ready } = useCheckout();

  function onClick({ currentTarget: { form } }: MouseEvent<HTMLButtonElement>): void {
    if (!Object.values(draft.customer).some(Boolean)) flushSync(() => edit({ customer: SAMPLE_CUSTOMER }));
    form?.requestSubmit();
    form?.requestSubmit();
  }

  return (
    <button type="button" className="button" disabled={!ready} onClick={onClick}>
      Double-click for me
    </button>
  );
}
