import { IdempotencyKeyField } from "../../idempotency/next";
import { setPlan } from "../actions";
import { Ready, StateForm } from "../forms";

export default function Page() {
  return (
    <>
      <Ready page="plan" />
      <StateForm action={setPlan} label="Plan">
        <IdempotencyKeyField />
        <button name="plan" value="pro">
          pro
        </button>
        <button name="plan" value="free">
          free
        </button>
      </StateForm>
    </>
  );
}
