import { useMutation } from "@tanstack/react-query";
import { useEffect, useLayoutEffect, useSyncExternalStore } from "react";
import { IDLE, type SubmissionState } from "../client/state";
import { createSubmission, type Mutate, type Submission, type SubmissionOptions } from "../client/submission";

/** Options of {@link useSubmission}. */
export type UseSubmissionOptions<Input, Output> = Omit<SubmissionOptions<Input, Output>, "name" | "mutate">;

/** What {@link useSubmission} returns. */
export interface UseSubmissionResult<Input, Output> extends Pick<
  Submission<Input, Output>,
  "submit" | "resend" | "reset"
> {
  state: SubmissionState<Input, Output>;
}

/**
 * One key for each submission of a form, kept through double clicks, retries and reloads.
 * `name` tells the forms of a site apart. It needs a `QueryClientProvider` above it, and `idempotencyLink`.
 *
 * @example
 * const { state, submit, reset } = useSubmission("checkout", client.order.create.mutate, { owner: userId });
 */
export function useSubmission<Input, Output>(
  name: string,
  mutate: Mutate<Input, Output>,
  options: UseSubmissionOptions<NoInfer<Input>, NoInfer<Output>> = {},
): UseSubmissionResult<Input, Output> {
  // Each attempt is a mutation, for TanStack's cache callbacks and devtools. Retrying and pausing are ours.
  const { mutateAsync } = useMutation({
    mutationKey: [name],
    mutationFn: (call: Parameters<Mutate<Input, Output>>) => mutate(...call),
    retry: false,
    networkMode: "always",
  });
  const latest: SubmissionOptions<Input, Output> = {
    ...options,
    name,
    mutate: (...call) => mutateAsync(call),
  };
  const { submission, update } = formNamed(latest);
  useLayoutEffect(() => update(latest));

  const { subscribe, getState, submit, resend, reset, resume } = submission;
  useEffect(() => {
    resume();
    const listening = new AbortController();
    for (const event of ["online", "pageshow"]) addEventListener(event, resume, { signal: listening.signal });
    return () => listening.abort();
  }, [resume, options.owner]);

  return { state: useSyncExternalStore(subscribe, getState, () => IDLE), submit, resend, reset };
}

interface Form<Input, Output> {
  submission: Submission<Input, Output>;
  update: (options: SubmissionOptions<Input, Output>) => void;
}

/** Outside React, so that a submission outlives its component even where storage is blocked. */
const forms = new Map<string, unknown>();

function formNamed<Input, Output>(first: SubmissionOptions<Input, Output>): Form<Input, Output> {
  const known = forms.get(first.name) as Form<Input, Output> | undefined;
  if (known) return known;

  const options = { ...first };
  const form: Form<Input, Output> = {
    submission: createSubmission(options),
    update: (latest) => void Object.assign(options, { owner: undefined, onSuccess: undefined }, latest),
  };
  // A server renders for many people, and must remember none of them.
  if (typeof window !== "undefined") forms.set(first.name, form);
  return form;
}
