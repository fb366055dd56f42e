/** For work that a rollback cannot undo, such as a call to another service. */
import { createHash } from "node:crypto";
import { enclosing } from "./context";
import type { Transaction } from "./transaction";

function current(name: string): Transaction {
  const found = enclosing<Transaction>();
  if (found) return found.transaction;
  throw new Error(
    `${name} works only in keyed work: inside \`once\`, or a keyed procedure, handler or action.`,
  );
}

/**
 * Runs `callback` once, after the commit and before the answer. It never runs after a rollback or for a replay,
 * and its error is logged and does not change the answer. A crash can lose it, so a charge still needs a job.
 */
export function afterCommit(callback: () => unknown): void {
  const run = async (): Promise<void> => {
    try {
      await callback();
    } catch (error) {
      console.error("An afterCommit callback failed:", error);
    }
  };
  const keep = ({ callbacks }: Transaction): Promise<unknown> => Promise.resolve(callbacks.push(run));
  // It is refused only after a rollback, when there is nothing to run.
  current("afterCommit")
    .enter(keep, run)
    .catch(() => {});
}

/**
 * An idempotency key for another service: the same in every attempt, and another for each scope, key and label.
 * A retry may reach a newer release, so this text must never change.
 */
export function derivedKey(label: string): string {
  const { scope, key } = current("derivedKey").claim;
  return createHash("sha256")
    .update(JSON.stringify(["derivedKey", scope, key, label]))
    .digest("hex");
}
