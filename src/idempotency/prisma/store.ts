import type { Claim } from "../core/store";
import type { Driver, Row } from "../core/transaction";
import type { Sender } from "../sql/statements";
import { CONNECT_MS, sqlStore, type SqlStore, type StoreOptions } from "../sql/store";
import { baseOf, clientFor, decimalOf, handleOf, leaksAtCommit, poolSizeOf, withExtensions } from "./join";
import type { Client, Handle, Query } from "./join";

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

/** Keeps keys in the `IdempotencyKey` model of a Prisma client on PostgreSQL. */
export function prismaStore<Tx extends RawClient>(
  db: Generated<Tx>,
  options: StoreOptions = {},
): SqlStore<Tx> {
  if (!db.idempotencyKey && !options.table) {
    throw new Error(
      "This Prisma client has no IdempotencyKey model. Add it to schema.prisma, then run `prisma migrate dev` and `prisma generate`.",
    );
  }
  const base = baseOf(db);
  const ours = db as unknown as Client;

  /** On the base client, so that no extension rewrites or repeats the store's own statements. */
  function senderOn(handle: Handle | undefined): Sender {
    const start = async <T>(query: Query<T>): Promise<T> =>
      handle ? query.requestTransaction(handle) : query;
    return {
      rows: (sql, values) => start(base.$queryRawUnsafe(sql, ...values)) as Promise<Row[]>,
      count: (sql, values) => start(base.$executeRawUnsafe(sql, ...values)),
    };
  }

  const driver: Driver<Handle> = {
    database: base,
    connections: poolSizeOf(base),
    begin<T>({ isolationLevel }: Claim, body: (handle: Handle) => Promise<T>) {
      const limits = { maxWait: options.connectMs ?? CONNECT_MS, timeout: NO_TIMEOUT_MS, isolationLevel };
      // Through `db`, in case an extension has its own way to begin.
      return ours.$transaction(async (tx) => {
        const handle = handleOf(tx) as Handle;
        const result = await body(handle);
        // Serializable commits fail as a matter of course. If this one does, Prisma rolls back and cleans up.
        if (isolationLevel === "Serializable" && leaksAtCommit(base))
          await senderOn(handle).count("COMMIT", []);
        return result;
      }, limits) as Promise<T>;
    },
    send: (handle, sql, values = []) => senderOn(handle).rows(sql, values),
  };
  const store = sqlStore<Handle, Client>(
    {
      driver,
      clientFor: (open, { client }) => clientFor(withExtensions(ours, client as Client), open),
      sqlOn: (tx) => senderOn(tx && handleOf(tx)),
    },
    options,
  );
  return {
    ...store,
    toDecimal: (text) => decimalOf(base, text),
  } as SqlStore<Client> as unknown as SqlStore<Tx>;
}
