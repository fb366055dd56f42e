/** Opens a transaction for keyed work, or a savepoint if there is one already. */
import { transactionOn } from "./context";
import { blameDatabase } from "./errors";
import type { Claim, Store } from "./store";
import { Transaction, type Driver } from "./transaction";

type Body<Native, T> = (transaction: Transaction<Native>) => Promise<T>;

/** Calls `inside` in keyed work on `database`, and `plain` anywhere else. Ambient clients are built on this. */
export function join<Native, T>(
  database: object,
  inside: Body<Native, T>,
  plain: () => Promise<T>,
): Promise<T> {
  const transaction = transactionOn<Transaction<Native>>(database);
  return transaction ? transaction.enter(inside, plain) : plain();
}

/** A store's `transaction` method. It names its table, so that two stores on one table are treated as one. */
export type Transact<Tx> = Store<Tx>["transaction"] & { database: object; table: string };

export type JoinableStore<Tx> = Omit<Store<Tx>, "transaction"> & { transaction: Transact<Tx> };

/** `clientFor` makes the client that the work gets. */
export function transact<Native, Tx>(
  driver: Driver<Native>,
  clientFor: (transaction: Transaction<Native>, claim: Claim) => Tx,
  table = "",
): Transact<Tx> {
  const transaction: Store<Tx>["transaction"] = (claim, work) => {
    const body = (open: Transaction<Native>): ReturnType<typeof work> => work(clientFor(open, claim));
    const nested = (outer: Transaction<Native>): ReturnType<typeof work> =>
      savepoint(outer, claim.isolationLevel, body, claim);
    return join(driver.database, nested, () => begin(driver, claim, body));
  };
  return Object.assign(transaction, { database: driver.database, table });
}

async function begin<Native, T>(driver: Driver<Native>, claim: Claim, body: Body<Native, T>): Promise<T> {
  let transaction: Transaction<Native> | undefined;
  try {
    const result = await driver.begin(claim, (native) =>
      (transaction = new Transaction(driver, native, claim)).run(body),
    );
    transaction?.end("kept");
    return result;
  } catch (error) {
    // The work's own errors have marked the transaction already, so this one is from the begin or the commit.
    if (transaction?.undone) throw error;
    transaction?.end("undone");
    return blameDatabase(error);
  }
}

/** A nested transaction. If `body` throws, only its own writes are undone. */
export function savepoint<Native, T>(
  outer: Transaction<Native>,
  isolationLevel: string | undefined,
  body: Body<Native, T>,
  claim = outer.claim,
): Promise<T> {
  const step = async (): Promise<T> => {
    await requireIsolation(outer, isolationLevel);
    const name = `order_once_${depthOf(outer)}`;
    await outer.send(`SAVEPOINT ${name}`);
    const inner = new Transaction(outer.driver, outer.native, claim, outer);
    const restoreSettings = watchSettings(inner);
    try {
      const result = await inner.run(body);
      await restoreSettings();
      await outer.send(`RELEASE SAVEPOINT ${name}`);
      outer.callbacks.push(...inner.callbacks.splice(0));
      inner.end("kept");
      return result;
    } catch (error) {
      inner.end("undone");
      if (!outer.driver.send) outer.forbidCommit(error);
      await outer.send(`ROLLBACK TO SAVEPOINT ${name}`).catch((lost: unknown) => outer.forbidCommit(lost));
      throw error;
    }
  };
  return outer.track(outer.enqueueLast(step));
}

const depthOf = ({ parent }: Transaction<unknown>): number => (parent ? depthOf(parent) + 1 : 0);

const STRICTNESS = ["repeatableread", "serializable"];
const strictness = (level: unknown): number =>
  STRICTNESS.indexOf(String(level).replace(" ", "").toLowerCase());

/** A savepoint cannot change the isolation level, and to drop a stricter one would let two bookings through. */
async function requireIsolation<Native>(
  outer: Transaction<Native>,
  asked: string | undefined,
): Promise<void> {
  if (strictness(asked) < 0) return;
  const [row] = await outer.send("SELECT current_setting('transaction_isolation') AS level");
  if (strictness(row?.level ?? outer.root.claim.isolationLevel) >= strictness(asked)) return;
  throw new Error(
    `A transaction inside keyed work asked for ${asked} isolation, which only the whole attempt can have. ` +
      "Pass the option `isolationLevel` where you make the middleware, handler or action, or to `once`.",
  );
}

const VISIBILITY_SETTING = /(?:set_config\(\s*'|SET\s+LOCAL\s+"?)(\w+\.[\w.]+|role|search_path)\b/gi;

/**
 * A local setting ends with a transaction, but outlives a savepoint. Row-level security is switched by such
 * settings, so one nested transaction that bypasses it would bypass it for the rest of the work.
 * Returns a function that puts back what the savepoint has changed.
 */
function watchSettings<Native>(inner: Transaction<Native>): () => Promise<void> {
  const before = new Map<string, unknown>();
  inner.beforeSql = async (sql) => {
    for (const [, name = ""] of sql.matchAll(VISIBILITY_SETTING)) {
      if (before.has(name)) continue;
      const [row] = await inner.send("SELECT current_setting($1, true) AS value", [name]);
      before.set(name, row?.value);
    }
  };
  return async () => {
    for (const setting of before) await inner.send("SELECT set_config($1, $2, true)", setting);
  };
}
