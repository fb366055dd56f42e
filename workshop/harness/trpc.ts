import { initTRPC } from "@trpc/server";
import type { Prisma, PrismaClient } from "../../src/server/generated/client";

/** A client or a transaction. */
export type Db = Prisma.TransactionClient;

export interface Context {
  db: PrismaClient;
  /** The headers of the HTTP request. */
  headers: Headers;
  /** Who is calling. They have been authenticated already. */
  guestId: string;
}

export const t = initTRPC.context<Context>().create();
