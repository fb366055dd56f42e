import { count, scope } from "../db";
import { IdempotencyKeyField } from "../../idempotency/next";
import { joinAndRemember } from "../actions";
import { CatchingForm, Ready } from "../forms";

export default async function Page() {
  return (
    <>
      <Ready page="fresh" />
      <p>Members: {await count(await scope())}</p>
      <CatchingForm action={joinAndRemember}>
        <IdempotencyKeyField />
        <input type="checkbox" name="remember" />
        <button>Join</button>
      </CatchingForm>
    </>
  );
}
