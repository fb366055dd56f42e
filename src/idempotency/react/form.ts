import { outcomeOf } from "../client/outcome";
import { isPending } from "../client/state";
import { createSubmission } from "../client/submission";
import type { Submission, SubmissionOptions } from "../client/types";

/** What the components that use one name share. */
export interface Form<Input, Output> {
  submission: Submission<Input, Output>;
  /** Gives the submission the options of a component's latest render. */
  update: (options: SubmissionOptions<Input, Output>) => void;
  /** Runs `action`. If that sets the submission going, calls `report`, which starts its TanStack mutation. */
  act: (action: () => void, report: (input: Input) => Promise<Output>) => void;
  /** How the submission ends. Its mutation waits for this. */
  outcome: () => Promise<Output>;
  /** The same, once the mutation's callbacks have run. */
  reported: () => Promise<Output>;
}

/** Outside React, so that a submission outlives its component even where storage is blocked. */
const forms = new Map<string, unknown>();

export function formNamed<Input, Output>(first: SubmissionOptions<Input, Output>): Form<Input, Output> {
  const known = forms.get(first.name) as Form<Input, Output> | undefined;
  if (known) return known;

  const options = { ...first };
  const submission = createSubmission(options);
  let outcome: Promise<Output>;
  let reported: Promise<Output>;

  const form: Form<Input, Output> = {
    submission,
    update: (latest) =>
      void Object.assign(options, { owner: undefined, onSuccess: undefined, strict: false }, latest),
    act(action, report) {
      const wasPending = isPending(submission.getState());
      try {
        action();
      } finally {
        // A `submit` that refuses its input may have resumed a saved submission first.
        const state = submission.getState();
        if (!wasPending && isPending(state)) {
          outcome = outcomeOf(submission);
          reported = report(state.input);
          // Nobody has to await these: the error is in the state too.
          void Promise.allSettled([outcome, reported]);
        }
      }
    },
    outcome: () => outcome,
    reported: () => reported,
  };
  // A server renders for many people, and must remember none of them.
  if (typeof window !== "undefined") forms.set(first.name, form);
  return form;
}
