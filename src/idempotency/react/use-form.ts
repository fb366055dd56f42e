import {
  useMutation,
  useQueryClient,
  type MutateOptions,
  type UseMutationOptions,
  type UseMutationResult,
} from "@tanstack/react-query";
import { useEffect, useInsertionEffect, useMemo, useSyncExternalStore } from "react";
import { SubmissionError } from "../client/error";
import { IDLE, type SubmissionState } from "../client/state";
import type { SubmissionOptions } from "../client/types";
import { formNamed, type Form } from "./form";

type Callbacks<Input, Output> = MutateOptions<Output, Error, Input>;

/** One component's way to act on a form. Each function keeps its identity from render to render. */
interface Controls<Input, Output> {
  render: (options: SubmissionOptions<Input, Output>) => void;
  submit: (input: Input, callbacks?: Callbacks<Input, Output>) => void;
  resend: () => void;
  cancel: () => void;
  resume: () => void;
}

/** What both hooks stand on: it joins a component to its form, and reports each submission to TanStack. */
export function useForm<Input, Output>(
  options: SubmissionOptions<Input, Output>,
  mutation: UseMutationOptions<Output, Error, Input> = {},
): Controls<Input, Output> & { form: Form<Input, Output>; state: SubmissionState<Input, Output> } {
  const form = formNamed(options);
  const { mutateAsync } = useReport(options.name, { ...mutation, mutationFn: form.outcome });
  const controls = useMemo(() => controlsOf(form, mutateAsync), [form, mutateAsync]);
  // Runs before the effects of any child, which may submit, and unlike a layout effect it is silent on a server.
  useInsertionEffect(() => controls.render(options));

  useEffect(() => {
    const { resume } = controls;
    resume();
    const listening = new AbortController();
    for (const event of ["online", "pageshow"]) addEventListener(event, resume, { signal: listening.signal });
    return () => listening.abort();
  }, [controls, options.owner]);

  const { subscribe, getState } = form.submission;
  return { ...controls, form, state: useSyncExternalStore(subscribe, getState, () => IDLE) };
}

/** A mutation that sends nothing. It shows an outcome to the callbacks, the `QueryClient` and the devtools. */
export function useReport<Input, Output>(
  name: string,
  options: UseMutationOptions<Output, Error, Input>,
): UseMutationResult<Output, Error, Input> {
  const named = { mutationKey: [name], ...options };
  const { throwOnError } = useQueryClient().defaultMutationOptions(named);
  return useMutation({
    ...named,
    // Retrying and waiting for the network are the submission's job.
    retry: false,
    networkMode: "always",
    // An error boundary would take away the form, and with it the buttons that settle an open submission.
    throwOnError: (error) =>
      !(error instanceof SubmissionError) &&
      (typeof throwOnError === "function" ? throwOnError(error) : Boolean(throwOnError)),
  });
}

function controlsOf<Input, Output>(
  form: Form<Input, Output>,
  report: (input: Input, callbacks?: Callbacks<Input, Output>) => Promise<Output>,
): Controls<Input, Output> {
  const { submit, resend, cancel, resume } = form.submission;
  let latest: SubmissionOptions<Input, Output>;

  function act(action: () => void, callbacks?: Callbacks<Input, Output>): void {
    // Several components may share the form. The one that acts brings its own `mutate` and callbacks.
    form.update(latest);
    form.act(action, (input) => report(input, callbacks));
  }

  return {
    render: (options) => form.update((latest = options)),
    submit: (input, callbacks) => act(() => submit(input), callbacks),
    resend: () => act(resend),
    cancel: () => act(cancel),
    resume: () => act(resume),
  };
}
