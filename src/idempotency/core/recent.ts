import { replay, runOnce, type Outcome, type Work } from "./run-once";
import type { Claim, Store } from "./store";

/** Retries come within seconds, and this is a minute of keys at 150 a second, in a few megabytes at most. */
export const RECENT_KEYS = 10_000;

const recentByStore = new WeakMap<object, Set<string>>();

export const idOf = ({ scope, key }: Claim): string => JSON.stringify([scope, key]);

/**
 * Replays a key that this process has lately seen finished with one read, and no transaction.
 *
 * Only the key is remembered, as a hint. The answer always comes from the row, and if that has expired or
 * gone, the attempt claims the key like any other. Without the hint, every new key would pay for that read.
 */
export async function readOrRun<Tx>(store: Store<Tx>, claim: Claim, work: Work<Tx>): Promise<Outcome> {
  const recent = recentByStore.get(store) ?? new Set<string>();
  recentByStore.set(store, recent);
  const id = idOf(claim);

  try {
    const row = recent.has(id) && (await store.find(claim));
    if (row) return replay(row, claim);
  } catch (error) {
    if (store.isUnavailable(error)) return { kind: "refused", reason: "unavailable" };
    throw error;
  }

  const outcome = await runOnce(store, claim, work);
  if (outcome.kind !== "refused") recent.add(id);
  // A Set keeps its order, so the first is the oldest.
  const [oldest] = recent;
  if (oldest && recent.size > RECENT_KEYS) recent.delete(oldest);
  return outcome;
}
