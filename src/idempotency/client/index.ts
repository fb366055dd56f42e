export { SubmissionError } from "./error";
export { idempotencyLink, type IdempotencyLinkOptions } from "./link";
export type { SubmissionState } from "./state";
export { createSubmission } from "./submission";
export type { Mutate, Submission, SubmissionOptions } from "./types";
