import { IdempotencyKeyField } from "../../idempotency/next";
import { buy, buyElsewhere } from "../actions";
import { Busy, Ready } from "../forms";

export default function Page() {
  return (
    <>
      <Ready page="buy" />
      <form action={buy} aria-label="Buy">
        <IdempotencyKeyField />
        <Busy />
        <input type="hidden" name="to" value={process.env.ELSEWHERE} />
        <button>Buy</button>
        <button formAction={buyElsewhere}>Pay elsewhere</button>
      </form>
    </>
  );
}
