/** Where a submission stands. Only `idle` and `rejected` let `submit` make a new key. */
export type SubmissionState<Input, Output> =
  | { status: "idle" }
  /** An attempt is on its way, or a retry is about to be. */
  | { status: "sending"; key: string; input: Input; retries: number }
  /** There is no network. It resumes by itself. */
  | { status: "offline"; key: string; input: Input }
  /** The retries are used up. It may well have worked: never call this a failure. */
  | { status: "unknown"; key: string; input: Input; error: unknown }
  /** The key no longer protects it, so it is not sent again. Show what exists, ask, then `reset`. */
  | { status: "stale"; key: string; reason: "expired" | "other-owner" | "key-reused" }
  | { status: "succeeded"; key: string; input: Input; data: Output }
  /** A certain "no": nothing was done. */
  | { status: "rejected"; key: string; input: Input; error: unknown };

export const IDLE = { status: "idle" } as const;
