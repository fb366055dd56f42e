import { IdempotencyKeyField } from "../../idempotency/next";
import { topUp } from "../actions";
import { Busy, Ready } from "../forms";

export default function Page() {
  return (
    <>
      <Ready page="top-up" />
      <form action={topUp} aria-label="Top up">
        <IdempotencyKeyField />
        <Busy />
        <input name="amount" defaultValue="10" />
        <button>Top up</button>
      </form>
    </>
  );
}
