import type { SubmissionState } from "./state";

const MESSAGES = {
  unknown: "Not confirmed. It may have worked, and sending it again is safe.",
  stale: "An earlier submission is not confirmed. It may have worked.",
  unsettled: "Not sent. An earlier submission is not confirmed.",
  unsavable: "Not sent. ",
};

/** An error of the browser's own. It never means that the server said no. */
export class SubmissionError extends Error {
  override name = "SubmissionError";
  declare readonly reason: keyof typeof MESSAGES;
  /** Absent, so that `error.data?.code` compiles for this error and tRPC's alike. */
  declare data?: undefined;

  constructor(reason: keyof typeof MESSAGES, detail = "") {
    super(MESSAGES[reason] + detail);
    this.reason = reason;
  }
}

/** The error that a state stands for, if any. */
export function errorOf(state: SubmissionState<unknown, unknown>): Error | undefined {
  if (state.status === "rejected") return state.error as Error;
  if (state.status === "unknown" || state.status === "stale") return new SubmissionError(state.status);
}
