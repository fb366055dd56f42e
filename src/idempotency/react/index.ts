"use client";
export type { SubmissionState } from "../client/state";
export { useSubmission, type UseSubmissionOptions, type UseSubmissionResult } from "./use-submission";
