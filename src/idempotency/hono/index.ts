export { idempotent, type IdempotentOptions } from "./middleware";
