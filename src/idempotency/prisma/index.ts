export type { Store } from "../core/store";
export { prismaStore, type PrismaStoreOptions } from "./store";
