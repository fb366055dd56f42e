import { IdempotencyKeyField } from "../../idempotency/next";
import { tip, tipIfSignedIn } from "../actions";
import { ReadingField, Ready, StateForm } from "../forms";

export default function Page() {
  return (
    <>
      <Ready page="gift" />
      <StateForm action={tipIfSignedIn} label="Gift">
        <IdempotencyKeyField />
        <ReadingField name="amount" defaultValue="10" />
        <button>Gift</button>
        <button name="Idempotency-Cancel" value="true">
          Cancel
        </button>
      </StateForm>
      <StateForm action={tip} label="Voucher">
        <input type="hidden" name="Idempotency-Key" value="voucher-1" />
        <input type="hidden" name="amount" value="5" />
        <button>Redeem</button>
      </StateForm>
    </>
  );
}
