export type { ErrorMark, RefusalReason } from "../protocol";
export { idempotencyContext, type IdempotencyContext } from "./context";
export { errorMark, Rejection } from "./errors";
export { idempotent } from "./middleware";
export type { IdempotentOptions, OutcomeEvent } from "./options";
