import type { MutateOptions, UseMutationOptions } from "@tanstack/react-query";
import type { TRPCClientError } from "@trpc/client";
import type { AnyTRPCRouter } from "@trpc/server";
import { useInsertionEffect, useMemo, useRef } from "react";
import { errorOf, type ResponseError, type SubmissionError } from "../client/error";
import { isPending, type SubmissionState } from "../client/state";
import type { Mutate, Submission, SubmissionOptions } from "../client/types";
import { useForm, useReport } from "./use-form";

type TrpcError = TRPCClientError<AnyTRPCRouter>;
/** In an app without tRPC, `TrpcError` is `any`, and the server's errors come from `fetchMutation`. */
type Failure = ([unknown] extends [TrpcError] ? ResponseError : TrpcError) | SubmissionError;

/** Options of {@link useIdempotentMutation}. The callbacks are `useMutation`'s, and run once for a submission. */
export type UseIdempotentMutationOptions<Input, Output, Context = unknown> = Pick<
  SubmissionOptions<Input, Output>,
  "owner" | "transformer" | "storage" | "retentionMs" | "attemptMs" | "repeatMs" | "version"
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
 * `name` tells the forms of a site apart. It needs a `QueryClientProvider` above it, and with tRPC, `idempotencyLink`.
 *
 * @example
 * const { mutate, isPending, error } = useIdempotentMutation("post", client.post.create.mutate, { owner: userId });
 */
export function useIdempotentMutation<Input, Output, Context = unknown>(
  name: string,
  mutate: Mutate<Input, Output>,
  options: UseIdempotentMutationOptions<NoInfer<Input>, NoInfer<Output>, Context> = {},
): UseIdempotentMutationResult<Input, Output> {
  type Actions = Pick<UseIdempotentMutationResult<Input, Output>, "mutate" | "mutateAsync" | "reset">;
  const mutation = options as UseMutationOptions<Output, Error, Input>;
  const [state, form, applyOptions] = useForm(
    { ...options, name, mutate, onSuccess: undefined, strict: true },
    mutation,
  );

  // Refused input fails as a mutation of its own, which leaves the open submission's mutation undisturbed.
  const [reportRefusal, refusals] = useReport(name, mutation);

  async function send(input: Input, callbacks?: MutateOptions<Output, Error, Input>): Promise<Output> {
    refusals.reset();
    // Several components may share the form. The one that submits brings its own `mutate` and callbacks.
    applyOptions(callbacks);
    try {
      form.submit(input);
    } catch (error) {
      return reportRefusal(input, Promise.reject(error as Error), callbacks);
    }
    const submitted = form.getState();
    return submitted.status === "succeeded" ? submitted.data : form.result!;
  }

  // The functions keep their identity from render to render, as those of `useMutation` do.
  const latestSend = useRef(send);
  useInsertionEffect(() => void (latestSend.current = send));
  const { reset } = refusals;
  const actions = useMemo(
    () =>
      ({
        mutateAsync: (...call: Parameters<typeof send>) => latestSend.current(...call),
        mutate: (...call: Parameters<typeof send>) => void latestSend.current(...call).catch(() => {}),
        reset() {
          reset();
          form.reset();
        },
      }) as Actions,
    [form, reset],
  );

  const succeeded = state.status === "succeeded";
  const refused = refusals.error as SubmissionError | null;
  // "An earlier submission is not confirmed" stops being true when that submission settles.
  const outdated = (succeeded || state.status === "rejected") && refused?.reason !== "unsavable";
  const stateError = useMemo(() => errorOf(state) as Failure | undefined, [state]);
  const error = (outdated ? null : refused) ?? stateError ?? null;
  const status = isPending(state) ? "pending" : error ? "error" : succeeded ? "success" : "idle";
  return {
    ...actions,
    resend: form.resend,
    cancel: form.cancel,
    state,
    status,
    isIdle: status === "idle",
    isPending: status === "pending",
    isSuccess: status === "success",
    isError: status === "error",
    data: (state as { data?: Output }).data,
    error,
    variables: (state as { input?: Input }).input,
  };
}
