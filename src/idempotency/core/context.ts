/** Tells any code which keyed work it is running in, without passing anything down to it. */
import { AsyncLocalStorage } from "node:async_hooks";

/** What this file needs to know of a transaction. The rest is in transaction.ts. */
interface TransactionState {
  readonly committed: boolean;
  /** How many calls of `outside` are running in the transaction. */
  outsideCalls: number;
}

/** One level of nesting: a transaction, a savepoint or, with no `transaction`, a call of `outside`. */
interface Frame {
  transaction?: TransactionState;
  outer?: Frame;
}

/** Wraps the work of an attempt. `assertOnce` uses one to hold an attempt back, or to fail it before its commit. */
export type Probe = <T>(work: () => Promise<T>) => Promise<T>;

/** Next bundles a module more than once, and an app may hold two copies of the library. All must share this state. */
const SHARED = Symbol.for("order-once.context.2");
/** Version 0.1 kept transactions of another shape, so its clients and ours cannot join each other's work. */
const OLDER = Symbol.for("order-once.context.1");
const shared = ((globalThis as Record<symbol, unknown>)[SHARED] ??= {
  frames: new AsyncLocalStorage(),
  probes: new Map(),
  databaseErrors: new WeakSet(),
}) as {
  frames: AsyncLocalStorage<Frame | undefined>;
  probes: Map<string, Probe>;
  databaseErrors: WeakSet<object>;
};

/** The probes of running tests, by key, and the errors that are known to come from a database client. */
export const { probes, databaseErrors } = shared;

export function runIn<T>(transaction: TransactionState | undefined, work: () => T): T {
  return shared.frames.run({ transaction, outer: shared.frames.getStore() }, work);
}

/**
 * Runs `work` apart from the keyed transaction: ambient clients are plain clients in it, so what it writes
 * survives a rollback, and a retry writes it again. It needs a connection of its own.
 */
export async function outside<T>(work: () => T | PromiseLike<T>): Promise<T> {
  const caller = enclosing()?.transaction;
  if (caller) caller.outsideCalls++;
  try {
    // Awaited inside the frame, because a Prisma or Drizzle query starts only when it is awaited.
    return await runIn(undefined, async () => await work());
  } finally {
    if (caller) caller.outsideCalls--;
  }
}

/** The innermost transaction around the caller that passes `test`, and whether `outside` lies in between. */
export function enclosing<T extends TransactionState>(
  test?: (transaction: T) => boolean,
): { transaction: T; viaOutside: boolean } | undefined {
  if (OLDER in globalThis) {
    throw new Error("Two versions of Order Once are loaded. Upgrade `order-once` and the library together.");
  }
  let viaOutside = false;
  for (let frame = shared.frames.getStore(); frame; frame = frame.outer) {
    const transaction = frame.transaction as T | undefined;
    if (!transaction) viaOutside = true;
    else if (!test || test(transaction)) return { transaction, viaOutside };
  }
}

/** Whether the caller is in keyed work that has not committed yet. */
export const inKeyedWork = (): boolean => enclosing(({ committed }) => !committed) !== undefined;
