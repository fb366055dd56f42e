/** Tells any code which keyed work it is running in, without passing anything down to it. */
import { AsyncLocalStorage } from "node:async_hooks";

/** What this file needs to know of a transaction. The rest is in transaction.ts. */
interface Member {
  driver: { database: object; connections?: number };
  readonly committed: boolean;
  readonly undone: boolean;
}

/** One step of the way in: into a transaction or a savepoint, or with no `transaction`, into `outside`. */
interface Frame {
  transaction?: Member;
  outer?: Frame;
}

/** Next bundles a module more than once, and an app may hold two copies of the library. All must share this. */
const SHARED = Symbol.for("order-once.context.1");
const shared = ((globalThis as Record<symbol, unknown>)[SHARED] ??= {
  frames: new AsyncLocalStorage(),
  keysToFail: new Set(),
}) as { frames: AsyncLocalStorage<Frame>; keysToFail: Set<string> };

/** `assertOnce` puts a key here to have its next attempt fail just before the commit. */
export const { keysToFail } = shared;

/** It looks inside the key, since an action or an app may add to the one that it was given. */
export function failIfAsked(key: string): void {
  for (const asked of keysToFail) {
    if (key.includes(asked) && keysToFail.delete(asked)) throw new Error("assertOnce failed this attempt.");
  }
}

export function runIn<T>(transaction: Member | undefined, work: () => T): T {
  return shared.frames.run({ transaction, outer: shared.frames.getStore() }, work);
}

/**
 * Runs `work` apart from the keyed transaction: ambient clients are plain clients in it, so what it writes
 * survives a rollback, and a retry writes it again. It needs a connection of its own.
 */
export function outside<T>(work: () => T | PromiseLike<T>): Promise<T> {
  // Awaited in here, because a Prisma or Drizzle query starts only when it is awaited.
  return runIn(undefined, async () => await work());
}

/** The innermost transaction around the caller that passes `test`, and whether `outside` lies in between. */
export function enclosing<T extends Member>(
  test: (transaction: T) => boolean = () => true,
): { transaction: T; viaOutside: boolean } | undefined {
  let viaOutside = false;
  for (let frame = shared.frames.getStore(); frame; frame = frame.outer) {
    const transaction = frame.transaction as T | undefined;
    if (!transaction) viaOutside = true;
    else if (test(transaction)) return { transaction, viaOutside };
  }
}

/** The transactions around the caller, from the innermost up to but without `outer`. */
export function enclosingWithin<T extends Member>(outer: T | undefined): T[] {
  const found: T[] = [];
  for (let frame = shared.frames.getStore(); frame; frame = frame.outer) {
    if (outer && frame.transaction === outer) break;
    if (frame.transaction) found.push(frame.transaction as T);
  }
  return found;
}

/** The transaction that a query on `database` belongs in, if any. */
export function transactionOn<T extends Member>(database: object): T | undefined {
  const found = enclosing<T>(({ driver }) => driver.database === database);
  if (!found || found.transaction.committed) return undefined;
  if (!found.viaOutside) return found.transaction;
  if (found.transaction.driver.connections !== 1 || found.transaction.undone) return undefined;
  throw new Error(
    "`outside` would wait for ever: this database has one connection, and the keyed transaction holds it. " +
      "Use `afterCommit`, or a PostgreSQL server with a larger pool.",
  );
}
