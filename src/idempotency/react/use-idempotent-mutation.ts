import type { MutateOptions, UseMutationOptions } from "@tanstack/react-query";
import type { TRPCClientError } from "@trpc/client";
import type { AnyTRPCRouter } from "@trpc/server";
import { useMemo, useRef } from "react";
import type { SubmissionError } from "../client/error";
import { errorOf } from "../client/outcome";
import { isPending, type SubmissionState } from "../client/state";
import type { Mutate, Submission, SubmissionOptions } from "../client/types";
import { useForm, useReport } from "./use-form";

type Failure = TRPCClientError<AnyTRPCRouter> | SubmissionError;

/** Options of {@link useIdempotentMutation}. The callbacks are `useMutation`'s, and run once for a submission. */
export type UseIdempotentMutationOptions<Input, Output, Context = unknown> = Pick<
  SubmissionOptions<Input, Output>,
  "owner" | "transformer" | "storage" | "retentionMs"
> &
  Pick<
    UseMutationOptions<Output, Failure, Input, Context>,
    "onMutate" | "onSuccess" | "onError" | "onSettled" | "throwOnError" | "meta"
  >;

/** What {@link useIdempotentMutation} returns. */
export interface UseIdempotentMutationResult<Input, Output> extends Pick<
  Submission<Input, Output>,
  "resend" | "cancel" | "reset"
> {
  mutate: (input: Input, callbacks?: MutateOptions<Output, Failure, Input>) => void;
  mutateAsync: (input: Input, callbacks?: MutateOptions<Output, Failure, Input>) => Promise<Output>;
  /** Tells a certain "no" (`rejected`) from an answer that never came (`unknown`). */
  state: SubmissionState<Input, Output>;
  status: "idle" | "pending" | "success" | "error";
  isIdle: boolean;
  isPending: boolean;
  isSuccess: boolean;
  isError: boolean;
  data: Output | undefined;
  error: Failure | null;
  /** The submission's input, also after a reload. */
  variables: Input | undefined;
}

/**
 * `useMutation` with one key for each submission of a form, kept through double clicks, retries and reloads.
 * `name` tells the forms of a site apart. It needs a `QueryClientProvider` above it, and `idempotencyLink`.
 *
 * @example
 * const { mutate, isPending, error } = useIdempotentMutation("post", client.post.create.mutate, { owner: userId });
 */
export function useIdempotentMutation<Input, Output, Context = unknown>(
  name: string,
  mutate: Mutate<Input, Output>,
  options: UseIdempotentMutationOptions<NoInfer<Input>, NoInfer<Output>, Context> = {},
): UseIdempotentMutationResult<Input, Output> {
  type Result = UseIdempotentMutationResult<Input, Output>;
  const { owner, transformer, storage, retentionMs, ...rest } = options;
  const mutation = rest as UseMutationOptions<Output, Error, Input>;
  const { form, state, submit, resend, cancel } = useForm(
    { name, mutate, owner, transformer, storage, retentionMs, strict: true },
    mutation,
  );

  // Refused input fails as a mutation of its own, which leaves that of the open submission undisturbed.
  const lastRefusal = useRef<Error>(undefined);
  const refusals = useReport(name, { ...mutation, mutationFn: () => Promise.reject(lastRefusal.current!) });
  const { mutateAsync: refuse, reset: clearRefusal } = refusals;

  const actions = useMemo(() => {
    const mutateAsync = async (
      input: Input,
      callbacks?: MutateOptions<Output, Error, Input>,
    ): Promise<Output> => {
      clearRefusal();
      try {
        submit(input, callbacks);
      } catch (error) {
        lastRefusal.current = error as Error;
        return refuse(input, callbacks);
      }
      const now = form.submission.getState();
      return now.status === "succeeded" ? now.data : form.reported();
    };
    return {
      mutateAsync,
      mutate: (...call: Parameters<typeof mutateAsync>) => void mutateAsync(...call).catch(() => {}),
      reset() {
        clearRefusal();
        form.submission.reset();
      },
    } as Pick<Result, "mutate" | "mutateAsync" | "reset">;
  }, [form, submit, refuse, clearRefusal]);

  const succeeded = state.status === "succeeded";
  const settled = succeeded || state.status === "rejected";
  const refusal = refusals.error as SubmissionError | null;
  const stateError = useMemo(() => errorOf(state) as Failure | undefined, [state]);
  // "An earlier submission is not confirmed" stops being true when that one settles.
  const error = (settled && refusal?.reason !== "unsavable" ? null : refusal) ?? stateError ?? null;
  const status = isPending(state) ? "pending" : error ? "error" : succeeded ? "success" : "idle";
  return {
    ...actions,
    resend,
    cancel,
    state,
    status,
    isIdle: status === "idle",
    isPending: status === "pending",
    isSuccess: status === "success",
    isError: status === "error",
    data: succeeded ? state.data : undefined,
    error,
    variables: "input" in state ? state.input : undefined,
  };
}
