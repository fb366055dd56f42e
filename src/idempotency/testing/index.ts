import { randomUUID } from "node:crypto";
import { keysToFail } from "../core/context";
import { readRedirect } from "../core/redirect";

/** Options of {@link assertOnce}. */
export interface AssertOnceOptions {
  /** Calls the keyed code with this key, and the same input each time. That code must run in this process. */
  call: (key: string) => unknown;
  /** Counts what one call adds one of, such as rows. */
  count: () => number | PromiseLike<number>;
}

const DUPLICATES = 5;

/**
 * Sends one key as an attempt that fails just before its commit, then as duplicates at once, then as a retry.
 * Rejects unless `count` has grown by exactly one. It works in any test runner.
 */
export async function assertOnce({ call, count }: AssertOnceOptions): Promise<void> {
  const key = randomUUID();
  const start = Number(await count());
  const growth = async (): Promise<number> => Number(await count()) - start;
  const fail = (why: string, cause?: unknown): never => {
    throw new Error(`assertOnce: ${why}`, { cause });
  };
  if (Number.isNaN(start)) fail("`count` must return a number, and not the rows or the result of a query.");

  /** Resolves with what went wrong, if anything did. */
  async function send(): Promise<{ error: unknown } | undefined> {
    try {
      const result = await call(key);
      if (result instanceof Response && result.status >= 400)
        throw new Error(`It answered ${result.status}.`);
    } catch (error) {
      // A server action that redirects has succeeded.
      return readRedirect(error) ? undefined : { error };
    }
  }

  keysToFail.add(key);
  const first = await send();
  const reachedCommit = !keysToFail.delete(key);
  if (first && !reachedCommit) fail(`the call failed by itself. ${String(first.error)}`, first.error);
  const escaped = await growth();
  if (reachedCommit && escaped !== 0) {
    fail(
      `an attempt was rolled back, yet the count grew by ${escaped}, so a write escaped the transaction. ` +
        "Write through the `db` that the work is given, or wrap your client in `ambient`.",
    );
  }

  const answers = [...(await Promise.all(Array.from({ length: DUPLICATES }, send))), await send()];
  const grown = await growth();
  if (grown > 1)
    fail(`the count grew by ${grown} for one key, not by 1. Is the call protected, and given the key?`);
  const failed = answers.find(Boolean);
  if (failed)
    fail(`a duplicate failed, where it should get the first answer. ${String(failed.error)}`, failed.error);
  if (grown !== 1) fail(`the count grew by ${grown}, not by 1. Does \`count\` count what \`call\` writes?`);
  if (!reachedCommit) {
    fail(
      "no keyed work in this process saw the key, so a rollback could not be tried. Call that code directly.",
    );
  }
}
