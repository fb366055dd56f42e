import { IdempotencyKeyField } from "../../idempotency/next";
import { book } from "../actions";
import { Ready, StateForm } from "../forms";

export default function Page() {
  return (
    <>
      <Ready page="slot" />
      <StateForm action={book} label="Slot">
        <IdempotencyKeyField />
        <button>Book</button>
        <button name="thankAnyway" value="yes">
          Book and thank
        </button>
      </StateForm>
    </>
  );
}
