import { count, scope } from "../db";
import { IdempotencyKeyField } from "../../idempotency/next";
import { choose } from "../actions";
import { Busy, Ready } from "../forms";

export default async function Page() {
  const next = (await count(await scope())) % 2 ? "unlike" : "like";
  return (
    <>
      <Ready page="like" />
      <form action={choose.bind(null, next)}>
        <IdempotencyKeyField />
        <Busy />
        <button>{next}</button>
      </form>
      {["pro", "free"].map((plan) => (
        <form key={plan} action={choose.bind(null, plan)}>
          <IdempotencyKeyField />
          <Busy />
          <button>{plan}</button>
        </form>
      ))}
      <form>
        <IdempotencyKeyField />
        <Busy />
        {["gold", "tin"].map((plan) => (
          <button key={plan} formAction={choose.bind(null, plan)}>
            {plan}
          </button>
        ))}
      </form>
    </>
  );
}
