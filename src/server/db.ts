import type { Prisma, PrismaClient } from "./generated/client";

/** A client or a transaction: business code cannot tell which, and need not. */
export type Db = Prisma.TransactionClient;

/**
 * A transaction that the database ends if this process freezes, so that its row locks hold up no other.
 * A live one rolls back a second sooner, by Prisma's timeout. The embedded database has no other process,
 * and would hang for good if the timeout fired.
 */
export function transact<T>(db: PrismaClient, work: (tx: Db) => Promise<T>): Promise<T> {
  return db.$transaction(async (tx) => {
    await tx.$executeRaw`
      SELECT set_config('idle_in_transaction_session_timeout', '16s', true)
      WHERE version() NOT LIKE '%emscripten%'`;
    return work(tx);
  });
}
