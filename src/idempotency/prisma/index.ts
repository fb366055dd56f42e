export { outside } from "../core/context";
export type { Store } from "../core/store";
export type { SqlStore, StoreOptions as PrismaStoreOptions } from "../sql/store";
export { ambient } from "./join";
export { prismaStore } from "./store";
