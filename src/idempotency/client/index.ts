export { ResponseError, SubmissionError } from "./error";
export { fetchMutation, type FetchMutation, type FetchMutationOptions } from "./fetch-mutation";
export { idempotencyLink, type IdempotencyLinkOptions } from "./link";
export type { SubmissionState } from "./state";
export { createSubmission } from "./submission";
export type { Mutate, Submission, SubmissionOptions } from "./types";
