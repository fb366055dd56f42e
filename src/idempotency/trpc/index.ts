export type { OutcomeEvent } from "../core/options";
export type { ErrorMark, RefusalReason } from "../protocol";
export { idempotencyContext, type IdempotencyContext } from "./context";
export { errorMark, Rejection } from "./errors";
export { idempotent, type IdempotentOptions } from "./middleware";
