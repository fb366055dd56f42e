import type { SubmissionState } from "../client/state";
import type { Mutate, Submission, SubmissionOptions } from "../client/types";
import { useForm } from "./use-form";

/** Options of {@link useSubmission}. */
export type UseSubmissionOptions<Input, Output> = Omit<
  SubmissionOptions<Input, Output>,
  "name" | "mutate" | "onPending" | "strict"
>;

/** What {@link useSubmission} returns, besides `cancel`. */
export interface UseSubmissionResult<Input, Output> extends Pick<
  Submission<Input, Output>,
  "submit" | "resend" | "reset"
> {
  state: SubmissionState<Input, Output>;
}

/**
 * The state machine as a hook. After a success, other input is ignored with a warning until `reset` is called or
 * `repeatMs` has passed. Most forms want `useIdempotentMutation`.
 *
 * @example
 * const { state, submit, reset } = useSubmission("checkout", client.order.create.mutate, { owner: userId });
 */
export function useSubmission<Input, Output>(
  name: string,
  mutate: Mutate<Input, Output>,
  options: UseSubmissionOptions<NoInfer<Input>, NoInfer<Output>> = {},
): UseSubmissionResult<Input, Output> & { cancel: () => void } {
  const [state, { submit, resend, cancel, reset }] = useForm({ ...options, name, mutate });
  return { state, submit, resend, cancel, reset };
}
