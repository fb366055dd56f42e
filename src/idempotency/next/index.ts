export { idempotentAction, rollBack, type Action, type ActionOptions, type RolledBack } from "./action";
export { IdempotencyKeyField } from "./field";
