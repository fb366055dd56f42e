/** The one place that decides whether a query or a keyed call belongs in the keyed work around it. */
import { enclosing } from "./context";
import type { Driver, Transaction } from "./transaction";

export type Target = Pick<Driver, "database" | "pool">;

/** The transaction that a query on `target` belongs in, if any. Throws if the query should join one and cannot. */
export function transactionOn<Native>({ database, pool }: Target): Transaction<Native> | undefined {
  const found = enclosing<Transaction<Native>>(
    ({ driver }) => driver.database === database || (pool !== undefined && driver.pool === pool),
  );
  if (!found || found.transaction.committed) return undefined;
  const { transaction, viaOutside } = found;
  if (!viaOutside && transaction.driver.database === database) return transaction;
  if (!viaOutside) throw new Error(SHARED_POOL);
  if (transaction.driver.connections !== 1 || transaction.undone) return undefined;
  throw new Error(
    "`outside` would wait for ever: this database has one connection, and the keyed transaction holds it. " +
      "Use `afterCommit`, or a PostgreSQL server with a larger pool.",
  );
}

/** As `transactionOn`, for an ambient client, which promises that none of its queries escapes in silence. */
export function ambientTransaction<Native>(target: Target): Transaction<Native> | undefined {
  const transaction = transactionOn<Native>(target);
  const inUserStore =
    !transaction && enclosing<Transaction>(({ driver, committed }) => !driver.send && !committed);
  if (!inUserStore || inUserStore.viaOutside) return transaction;
  throw new Error(
    "An ambient client joins only the transactions of the library's stores. Use the `db` that the work is given.",
  );
}

export const SHARED_POOL =
  "Prisma 6 or 7 shares this pool with another client, and the two cannot share a transaction. " +
  "Use `ambient` and `prismaStore` from /prisma, and send the work's SQL through Prisma.";
