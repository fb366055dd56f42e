import { IdempotencyKeyField } from "../../idempotency/next";
import { slow } from "../actions";
import { Ready, StateForm } from "../forms";

export default function Page() {
  return (
    <>
      <Ready page="slow" />
      <StateForm action={slow} label="Slow">
        <IdempotencyKeyField />
        <button>Send</button>
        <button name="Idempotency-Cancel" value="true">
          Cancel
        </button>
      </StateForm>
    </>
  );
}
