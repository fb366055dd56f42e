export { idempotencyLink } from "./link";
export type { SubmissionState } from "./state";
export { createSubmission, type Mutate, type Submission, type SubmissionOptions } from "./submission";
