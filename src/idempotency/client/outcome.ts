import { SubmissionError } from "./error";
import { isPending, type SubmissionState } from "./state";
import type { Submission } from "./types";

/** The error that a state stands for, if any. */
export function errorOf(state: SubmissionState<unknown, unknown>): Error | undefined {
  if (state.status === "rejected") return state.error as Error;
  if (state.status === "unknown") return new SubmissionError("unknown", "", { cause: state.error });
  if (state.status === "stale") return new SubmissionError("stale");
}

/** Follows a pending submission until it stops: gives its data, or rejects with its error. */
export function outcomeOf<Input, Output>(submission: Submission<Input, Output>): Promise<Output> {
  return new Promise((resolve, reject) => {
    const stop = submission.subscribe(() => {
      const state = submission.getState();
      if (isPending(state)) return;
      stop();
      if (state.status === "succeeded") resolve(state.data);
      else reject(errorOf(state) ?? new SubmissionError("stale"));
    });
  });
}
