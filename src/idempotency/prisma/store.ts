import { isDeepStrictEqual } from "node:util";
import type { Claim, Row } from "../core/store";
import { ANOTHER_CLIENT, CALLERS_TRANSACTION, requireSameAddress } from "../sql/caller";
import { CONNECT_MS, sqlStore, type SqlDriver, type SqlStore, type StoreOptions } from "../sql/store";
import { decimalOf, extensionsOf, handleOf, leaksAtCommit, type Client, type Handle } from "./internals";
import { baseOf, clientFor, addMissingMethods, HANDLE, KEYED, targetOf } from "./join";

interface RawClient {
  $queryRaw(sql: TemplateStringsArray, ...values: unknown[]): PromiseLike<unknown>;
}

/** The part of a generated Prisma client that the store's types need. */
interface Generated<Tx> extends RawClient {
  $transaction<T>(work: (tx: Tx) => Promise<T>, options?: { maxWait?: number; timeout?: number }): Promise<T>;
  /** Missing? Add the `IdempotencyKey` model to schema.prisma, then run `prisma migrate dev` and `prisma generate`. */
  idempotencyKey: unknown;
}

/** The longest that a timer can wait. `transactionMs` ends the work, since Prisma's timeout would cut a write in two. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

/** On the handle of a whole attempt: the client that began it, and what its `$transaction` passed to the callback. */
const BEGUN = Symbol("begun");
type Begun = { client: Client; bound: Client; handle: Handle };

/** Keeps keys in the `IdempotencyKey` model of a Prisma client on PostgreSQL. */
export function prismaStore<Tx extends RawClient>(
  db: Generated<Tx>,
  options: StoreOptions = {},
): SqlStore<Tx> {
  if (!db.idempotencyKey && !options.table && "$queryRaw" in db) {
    throw new Error(
      "This Prisma client has no IdempotencyKey model. Add it to schema.prisma, then run `prisma migrate dev` and `prisma generate`.",
    );
  }
  const base = baseOf(db);
  const ours = db as unknown as Client;

  /** On the base client, so that no extension rewrites or repeats the store's own statements. */
  function send(handle: Handle | undefined, sql: string, values: unknown[] = []): Promise<Row[]> {
    const query = base.$queryRawUnsafe(sql, ...values);
    return (handle ? query.requestTransaction(handle) : Promise.resolve(query)) as Promise<Row[]>;
  }

  const driver: SqlDriver<Handle, Client> = {
    ...targetOf(base),
    connections: base._engineConfig.adapter?.config?.max,
    send,
    begin<T>(claim: Claim, body: (handle: Handle) => Promise<T>) {
      const client = clientForAttempt(ours, claim);
      const maxWait = options.connectMs ?? CONNECT_MS;
      async function run(bound: Client): Promise<T> {
        const handle = handleOf(bound)!;
        const result = await body({ ...handle, [BEGUN]: { client, bound, handle } });
        // Commits by hand, since Prisma 6 leaks the connection when its own COMMIT fails.
        if (leaksAtCommit(base)) await send({ ...handle, [KEYED]: undefined }, "COMMIT");
        return result;
      }
      // Through the caller's client, since an extension or a proxy may have its own way to begin.
      const limits = { maxWait, timeout: NO_TIMEOUT_MS, isolationLevel: claim.isolationLevel };
      return client.$transaction(run, limits) as Promise<T>;
    },
    clientFor(transaction, claim) {
      const begun = transaction.native[BEGUN] as Begun | undefined;
      if (begun && !transaction.parent) {
        return addMissingMethods(
          begun.client,
          begun.bound,
          Object.assign(begun.handle, { [KEYED]: transaction }),
        );
      }
      const client = clientForAttempt(ours, claim);
      if ([base, begun?.client].some((known) => known?.$transaction === client.$transaction)) {
        return clientFor(client, transaction);
      }
      throw new Error(
        "A nested keyed call cannot begin with its client's own `$transaction`. Use the outer call's client.",
      );
    },
    // A store that a user wrote may pass in a transaction of its own.
    nativeOf: (tx) => (tx as { [HANDLE]?: Handle })[HANDLE] ?? handleOf(tx)!,
  };
  const store: SqlStore<Client> = {
    ...sqlStore(driver, options),
    toDecimal: (text) => decimalOf(base, text),
  };
  return store as unknown as SqlStore<Tx>;
}

/** The client for one attempt: the store's, with whatever the caller's own adds. Throws if that cannot be kept. */
function clientForAttempt(ours: Client, claim: Claim): Client {
  const theirs = (claim.client ?? ours) as Client;
  if (!theirs._originalClient) return ours;
  // Prisma's transaction client has no `$connect`.
  const inTransaction = !("$connect" in theirs);
  if (inTransaction && !handleOf(theirs)?.[KEYED]) throw new Error(CALLERS_TRANSACTION);
  if (theirs === ours) return ours;

  const added = extensionsOf(theirs);
  if (theirs._originalClient !== ours._originalClient) {
    if (added.length > 0 || !isDeepStrictEqual(theirs._globalOmit, ours._globalOmit))
      throw new Error(ANOTHER_CLIENT);
    requireSameAddress(claim, addressOf(theirs), addressOf(ours));
    return ours;
  }
  const has = extensionsOf(ours);
  if (!inTransaction && has.every((extension) => added.includes(extension))) return theirs;
  const missing = added.filter((extension) => !has.includes(extension));
  return missing.reduce<Client>((client, extension) => client.$extends(extension), ours);
}

const addressOf = ({ _engineConfig: { adapter, overrideDatasources } }: Client): unknown =>
  adapter ? [adapter.config, adapter.options] : overrideDatasources;
