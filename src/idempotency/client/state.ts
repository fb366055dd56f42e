interface Unsettled<Input> {
  key: string;
  input: Input;
  /** Set from a call of `cancel` until the server has answered it. */
  cancelling?: true;
}

/** Where a submission stands. */
export type SubmissionState<Input, Output> =
  | { status: "idle" }
  /** An attempt is on its way, or a retry is about to be. */
  | ({ status: "sending"; retries: number } & Unsettled<Input>)
  /** There is no network. It resumes by itself. */
  | ({ status: "offline" } & Unsettled<Input>)
  /** The retries are used up. It may well have worked: never call this a failure. */
  | ({ status: "unknown"; error: unknown } & Unsettled<Input>)
  /** The key does not protect it any more, so it is not sent again. Show what exists, ask, then `reset`. */
  | { status: "stale"; key: string; reason: "expired" | "other-owner" | "key-reused" }
  | { status: "succeeded"; key: string; input: Input; data: Output }
  /** A certain "no": nothing was done. `cancelled` is set if a call of `cancel` is the reason. */
  | { status: "rejected"; key: string; input: Input; error: unknown; cancelled?: true };

export const IDLE = { status: "idle" } as const;

/** Whether the submission moves on by itself, with nobody to click. */
export function isPending<Input, Output>(
  state: SubmissionState<Input, Output>,
): state is Extract<typeof state, { status: "sending" | "offline" }> {
  return state.status === "sending" || state.status === "offline";
}
