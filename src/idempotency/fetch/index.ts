export { idempotentHandler, type HandlerOptions } from "./handler";
