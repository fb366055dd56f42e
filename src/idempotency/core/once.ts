import { attempt, readKey, type Result } from "./attempt";
import { withDefaults, type Options } from "./options";
import { IdempotencyError } from "./refusals";
import type { Store } from "./store";

/** Options of {@link once}. */
export interface OnceOptions<Tx> extends Options<undefined> {
  store: Store<Tx>;
  /** Whose key it is: a user's id, or the name of the service that sent it. */
  scope: string;
  /** 1 to 255 printable ASCII characters. */
  key: string;
  /** If given, the same key with other input is refused. */
  input?: unknown;
  /** Never runs the work. Returns the key's answer, or if it has none, makes sure that it never gets one. */
  cancel?: boolean;
}

/**
 * Runs `work` once for a key, in the transaction that holds that key, and returns the same value after that.
 * If the work throws, its writes roll back and the key stays free. A refusal throws an {@link IdempotencyError}.
 *
 * @example
 * const { value, replayed } = await once({ store, scope: "stripe", key: event.id }, (db) => settle(db, event));
 */
export async function once<Tx, Value>(
  { store, scope, key, input, cancel, ...options }: OnceOptions<Tx>,
  work: (db: Tx) => Value | PromiseLike<Value>,
): Promise<{ value: Value; replayed: boolean }> {
  const call = {
    source: undefined,
    store,
    scope,
    key: readKey(key),
    path: "once()",
    input: () => input,
    cancel,
  };
  const result = await attempt(withDefaults(options), call, async (db) => ({
    ok: true,
    data: await work(db),
  }));
  return { value: valueOf(result) as Value, replayed: result.kind === "replayed" };
}

/** For work that has no rejections of its own, so that a stored "no" can only be a cancellation. */
export function valueOf(result: Result): unknown {
  if (result.kind === "refused") throw new IdempotencyError(result.reason, { cause: result.cause });
  if (!result.answer.ok) throw new IdempotencyError("cancelled");
  return result.answer.data;
}
