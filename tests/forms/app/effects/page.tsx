import { IdempotencyKeyField } from "../../idempotency/next";
import { readCachedCount, withEffects } from "../actions";
import { Ready, StateForm } from "../forms";

export default function Page() {
  return (
    <>
      <Ready page="effects" />
      <StateForm action={withEffects} label="Effects">
        <IdempotencyKeyField />
        {["roll back", "throw", "commit"].map((ending) => (
          <button key={ending} name="ending" value={ending}>
            {ending}
          </button>
        ))}
      </StateForm>
      <StateForm action={readCachedCount} label="Cache">
        <button>Read</button>
      </StateForm>
    </>
  );
}
