/** A transaction that the work opens inside its own becomes a savepoint, whichever client opens it. */
import { restoreSettings } from "./raw-sql";
import type { Claim } from "./store";
import { Transaction, type Driver } from "./transaction";

/** What a nested transaction asks for. */
export interface Modes {
  isolationLevel?: string;
  readOnly?: boolean;
  timeoutMs?: number;
}

/** If `body` throws, only its own writes are undone. A nested keyed call brings its own `claim` and `driver`. */
export function savepoint<Native, T>(
  outer: Transaction<Native>,
  {
    claim = outer.claim,
    driver = outer.driver,
    ...modes
  }: Modes & { claim?: Claim; driver?: Driver<Native> },
  body: (inner: Transaction<Native>) => Promise<T>,
): Promise<T> {
  const name = `order_once_${depthOf(outer)}`;

  async function inTurn(): Promise<T> {
    await outer.send(`SAVEPOINT ${name}`);
    const inner = (outer.child = new Transaction(driver, outer.native, claim, outer));
    try {
      const result = await inner.run(async () => {
        await applyModes(inner, modes);
        return body(inner);
      });
      await restoreSettings(inner);
      await outer.send(`RELEASE SAVEPOINT ${name}`);
      inner.end("kept");
      return result;
    } catch (error) {
      inner.end("undone");
      if (!driver.send) outer.forbidCommit(error);
      // A savepoint outlives its rollback. Each one left behind would keep a lock in the server's shared memory.
      await outer
        .send(`ROLLBACK TO SAVEPOINT ${name}`)
        .then(() => outer.send(`RELEASE SAVEPOINT ${name}`))
        .catch((lost: unknown) => outer.forbidCommit(lost));
      throw error;
    } finally {
      outer.child = undefined;
    }
  }
  return outer.track(outer.turns.forSavepoint().then(inTurn), () => outer.turns.end());
}

const depthOf = ({ parent }: Transaction<unknown>): number => (parent ? depthOf(parent) + 1 : 0);

const LEVELS = ["readuncommitted", "readcommitted", "repeatableread", "serializable"];
const strictness = (level: unknown): number => LEVELS.indexOf(String(level).replace(/\s/g, "").toLowerCase());

/** Makes each mode hold for a savepoint, or throws. */
export async function applyModes<Native>(
  inner: Transaction<Native>,
  { isolationLevel, readOnly, timeoutMs }: Modes,
): Promise<void> {
  if (timeoutMs) inner.limitTo(timeoutMs, "its nested transaction's timeout");
  // PostgreSQL ends this mode with the savepoint.
  if (readOnly) await inner.statement(() => inner.send("SET TRANSACTION READ ONLY"));
  if (!isolationLevel || LEVELS[strictness(isolationLevel)]?.startsWith("read")) return;

  // A savepoint cannot change the isolation level, and to drop a stricter one would let two bookings through.
  const [row] = await inner.statement(() =>
    inner.send("SELECT current_setting('transaction_isolation') AS level"),
  );
  if (strictness(isolationLevel) >= 0 && strictness(row?.level) >= strictness(isolationLevel)) return;
  throw new Error(
    `A transaction inside keyed work asked for ${isolationLevel} isolation, which only the whole attempt can have. ` +
      "Pass the option `isolationLevel` where you make the middleware, handler or action, or to `once`.",
  );
}
