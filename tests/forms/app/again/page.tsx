import { IdempotencyKeyField } from "../../idempotency/next";
import { again } from "../actions";
import { Busy, Ready } from "../forms";

export default async function Page({ searchParams }) {
  return (
    <>
      <Ready page="again" />
      <form action={again} aria-label="Again">
        <IdempotencyKeyField />
        <Busy />
        <input name="amount" defaultValue="10" />
        <button>Again</button>
        <output>{(await searchParams).text}</output>
      </form>
    </>
  );
}
