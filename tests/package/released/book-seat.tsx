import { useSubmission } from "order-once/react";
import superjson from "superjson";
import { client } from "./client";

export function BookSeat({ seat, userId }: { seat: string; userId: string }) {
  const { state, submit, resend, reset } = useSubmission(`book:${seat}`, client.book.mutate, {
    owner: userId,
    transformer: superjson,
  });

  return (
    <div>
      <button onClick={() => submit({ seat })}>Book {seat}</button>
      {state.status === "succeeded" && <p>Booked as number {state.data.id}.</p>}
      {state.status === "rejected" && <p>That did not go through.</p>}
      {state.status === "offline" && <p>You are offline. We will send it when you are back.</p>}
      {state.status === "unknown" && <button onClick={resend}>We could not confirm it. Send again</button>}
      {state.status === "stale" && <button onClick={reset}>Check your bookings, then start afresh</button>}
    </div>
  );
}
