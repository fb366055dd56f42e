// Only compiled: the exports that need a browser or Next to run, and the remaining types.
import type { Claim, IsolationLevel, RefusalReason, Store } from "@order-once/idempotency";
import {
  createSubmission,
  idempotencyLink,
  SubmissionError,
  type IdempotencyLinkOptions,
  type Mutate,
  type Submission,
  type SubmissionOptions,
  type SubmissionState,
} from "@order-once/idempotency/client";
import { IdempotencyKeyField } from "@order-once/idempotency/next";
import {
  useIdempotentMutation,
  useSubmission,
  type UseIdempotentMutationOptions,
  type UseIdempotentMutationResult,
  type UseSubmissionOptions,
  type UseSubmissionResult,
} from "@order-once/idempotency/react";
import { idempotencyContext, type ErrorMark, type IdempotentOptions } from "@order-once/idempotency/trpc";
import superjson from "superjson";

export type {
  Claim,
  ErrorMark,
  IdempotencyLinkOptions,
  IdempotentOptions,
  IsolationLevel,
  RefusalReason,
  Store,
  UseIdempotentMutationOptions,
  UseIdempotentMutationResult,
  UseSubmissionOptions,
  UseSubmissionResult,
};
export { idempotencyContext, idempotencyLink };

declare const mutate: Mutate<{ seat: string }, { id: number }>;

const options: SubmissionOptions<{ seat: string }, { id: number }> = {
  name: "book",
  mutate,
  owner: "ada",
  storage: "memory",
  strict: true,
};
const submission: Submission<{ seat: string }, { id: number }> = createSubmission(options);
export const state: SubmissionState<{ seat: string }, { id: number }> = submission.getState();

export function Book() {
  const booking = useIdempotentMutation("book", mutate, {
    owner: "ada",
    transformer: superjson,
    retentionMs: 60_000,
    onSuccess: ({ id }) => id.toFixed(),
  });
  const older = useSubmission("older", mutate);
  // @ts-expect-error The input's type reaches the hook.
  booking.mutate({ seat: 12 });
  return (
    <form onChange={booking.reset} onSubmit={() => booking.mutate({ seat: "1A" })}>
      <IdempotencyKeyField />
      <button onClick={booking.state.status === "unknown" ? booking.cancel : booking.resend}>
        {booking.data?.id}
      </button>
      {booking.error instanceof SubmissionError && booking.error.message}
      {older.state.status}
    </form>
  );
}
