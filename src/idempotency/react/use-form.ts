import {
  useMutation,
  useQueryClient,
  type MutateOptions,
  type UseMutationOptions,
  type UseMutationResult,
} from "@tanstack/react-query";
import { useEffect, useInsertionEffect, useRef, useSyncExternalStore } from "react";
import { SubmissionError } from "../client/error";
import { IDLE, type SubmissionState } from "../client/state";
import { createSubmission } from "../client/submission";
import type { Submission, SubmissionOptions } from "../client/types";

/** What the components that use one name share. */
interface Form<Input, Output> extends Submission<Input, Output> {
  options: SubmissionOptions<Input, Output>;
  /** How the pending submission ends, once the callbacks of its TanStack mutation have run. */
  result?: Promise<Output>;
}

/** Forms are kept outside React, so that a submission outlives its component even where storage is blocked. */
const forms = new Map<string, unknown>();

function formNamed<Input, Output>({ ...options }: SubmissionOptions<Input, Output>): Form<Input, Output> {
  const form = forms.get(options.name) ?? { ...createSubmission(options), options };
  // A server renders for many people, and must remember none of them.
  if (typeof window !== "undefined") forms.set(options.name, form);
  return form as Form<Input, Output>;
}

/** Gives the form a component's options, and the callbacks of one call. */
type ApplyOptions<Input, Output> = (callbacks?: MutateOptions<Output, Error, Input>) => void;

/** The shared part of both hooks: joins a component to its form, and reports each submission to TanStack. */
export function useForm<Input, Output>(
  options: SubmissionOptions<Input, Output>,
  mutation?: UseMutationOptions<Output, Error, Input>,
): [SubmissionState<Input, Output>, Form<Input, Output>, ApplyOptions<Input, Output>] {
  const form = formNamed(options);
  const [report] = useReport(options.name, mutation);

  const applyOptions: ApplyOptions<Input, Output> = (callbacks) => {
    Object.assign(form.options, { owner: undefined, onSuccess: undefined, strict: false }, options, {
      onPending(input: Input, outcome: Promise<Output>) {
        form.result = report(input, outcome, callbacks);
      },
    });
  };
  // An insertion effect runs before the effects of any child, which may submit, and does not warn on a server.
  useInsertionEffect(() => applyOptions());

  const { subscribe, getState, resume } = form;
  useEffect(() => {
    resume();
    // Each component has its own listener, or the first to unmount would remove the listener of all.
    const onShow = (): void => resume();
    // React Native has no page, and no `addEventListener`.
    globalThis.addEventListener?.("pageshow", onShow);
    return () => globalThis.removeEventListener?.("pageshow", onShow);
  }, [resume, options.owner]);

  return [useSyncExternalStore(subscribe, getState, () => IDLE), form, applyOptions];
}

type Report<Input, Output> = (
  input: Input,
  outcome: Promise<Output>,
  callbacks?: MutateOptions<Output, Error, Input>,
) => Promise<Output>;

/** A mutation that sends nothing. It shows an outcome to the callbacks, the `QueryClient` and the devtools. */
export function useReport<Input, Output>(
  name: string,
  options?: UseMutationOptions<Output, Error, Input>,
): [Report<Input, Output>, UseMutationResult<Output, Error, Input>] {
  // TanStack calls `mutationFn` only after `onMutate`, and by then a later outcome may be waiting too.
  const waiting = useRef(new Map<Promise<Output>, Input>()).current;
  const named = { mutationKey: [name], ...options };
  const { throwOnError } = useQueryClient().defaultMutationOptions(named);
  const mutation = useMutation({
    ...named,
    mutationFn(input) {
      const [outcome] = [...waiting].find((each) => Object.is(each[1], input))!;
      waiting.delete(outcome);
      return outcome;
    },
    // Retrying and waiting for the network are the submission's job.
    retry: false,
    networkMode: "always",
    // An error boundary would take away the form, and with it the buttons that settle an open submission.
    throwOnError: (error) =>
      !(error instanceof SubmissionError) &&
      (typeof throwOnError === "function" ? throwOnError(error) : Boolean(throwOnError)),
  });

  const report: Report<Input, Output> = (input, outcome, callbacks) => {
    waiting.set(outcome, input);
    const result = mutation.mutateAsync(input, callbacks);
    // Marks both promises as handled, since the error is in the state too. If `onMutate` threw,
    // `mutationFn` never took the outcome out of `waiting`.
    void Promise.allSettled([outcome, result]).then(() => waiting.delete(outcome));
    return result;
  };
  return [report, mutation];
}
