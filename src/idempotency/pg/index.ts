export { outside } from "../core/context";
export type { Store } from "../core/store";
export type { SqlStore, StoreOptions } from "../sql/store";
export { ambient } from "./ambient";
export { pgStore } from "./store";
