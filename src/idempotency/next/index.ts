export { idempotentAction, type Action, type ActionOptions } from "./action";
export { IdempotencyKeyField } from "./field";
