/**
 * Routes a Prisma client's queries into keyed work. Prisma has no public way to do it: a Proxy misses a delegate
 * that was kept since start-up, and an extension misses callback transactions. So this file wraps three methods of
 * the base client, which every extended client inherits. It is the only one that uses Prisma's internals.
 */
import { AsyncLocalStorage } from "node:async_hooks";
import { enclosing } from "../core/context";
import { join, savepoint } from "../core/transact";
import type { Transaction } from "../core/transaction";
import { overlay } from "../sql/overlay";

const KEYED = Symbol.for("order-once.prisma.transaction.1");
const STATE = Symbol.for("order-once.prisma.state.1");

/** Prisma's handle on an open transaction. It travels with each query, so ours can carry the keyed transaction. */
export interface Handle {
  [KEYED]?: Keyed;
}
type Keyed = Transaction<Handle>;

/** A query that has not started yet. */
export type Query<T = unknown> = PromiseLike<T> & { requestTransaction(handle: Handle): Promise<T> };

interface Request {
  transaction?: Handle;
  action: string;
  model?: string;
  args?: unknown;
}
type Batch = Query[] | ((tx: Client) => Promise<unknown>);

/** A list, from the latest back. */
interface Extensions {
  extension: object;
  previous?: Extensions;
}

export interface Client {
  [STATE]?: { ambient: boolean };
  $extends(extension: unknown): Client;
  $transaction(batch: Batch, options?: { isolationLevel?: string }): Promise<unknown>;
  $queryRawUnsafe(sql: string, ...values: unknown[]): Query;
  $executeRawUnsafe(sql: string, ...values: unknown[]): Query<number>;
  _originalClient: Client;
  _activeProvider: string;
  _clientVersion: string;
  _extensions: { isEmpty(): boolean; head?: Extensions };
  _engineConfig: { adapter?: { config?: { max?: number }; externalPool?: { options: { max?: number } } } };
  _runtimeDataModel: { models: Record<string, { fields: { name: string; kind: string }[] }> };
  _requestHandler: { unpack(data: unknown, path: string[]): unknown };
  _createPrismaPromise(start: (handle?: Handle) => Promise<unknown>): PromiseLike<unknown>;
  _createItxClient(handle: Handle, scopeId: string, scope: { stack: string[] }): Client;
  /** A query before its extensions have run, and after. */
  _request(request: Request): Promise<unknown>;
  _executeRequest(request: Request): Promise<unknown>;
}

const NEEDED = ["_request", "_executeRequest", "_createPrismaPromise", "_createItxClient"] as const;

/** The client that `db` was extended from, if it was, with its methods wrapped. */
export function baseOf(db: unknown): Client & { [STATE]: object } {
  const base = (db as Partial<Client>)._originalClient;
  if (!base || NEEDED.some((name) => typeof base[name] !== "function")) {
    throw new Error(
      "Order Once needs a PrismaClient of Prisma 6.19 or 7, and this one is not built like those.",
    );
  }
  if (base._activeProvider !== "postgresql") {
    throw new Error(`Order Once needs PostgreSQL, and this Prisma client is for ${base._activeProvider}.`);
  }
  return Object.assign(base, { [STATE]: base[STATE] ?? wrap(base) });
}

/**
 * Makes every query of a Prisma client, and of any client extended from it, join the keyed work that it is
 * called in. It returns the same client, which is unchanged anywhere else.
 *
 * @example
 * export const db = ambient(new PrismaClient({ adapter }));
 */
export function ambient<Db extends object>(db: Db): Db {
  Object.assign(baseOf(db)[STATE], { ambient: true });
  return db;
}

/* eslint-disable @typescript-eslint/unbound-method -- each is called on the client that it was reached through */
function wrap(base: Client): { ambient: boolean } {
  const { _request, _executeRequest, $transaction } = base;
  const state = { ambient: false };
  // An extension may query the client that it extends, as row-level security does. That joins, ambient or not.
  const inExtension = new AsyncLocalStorage<boolean>();

  function route(
    handle: Handle | undefined,
    inside: (open: Keyed) => Promise<unknown>,
    plain: () => Promise<unknown>,
  ) {
    if (handle) return handle[KEYED]?.enterByClient(inside) ?? plain();
    if (!state.ambient && !inExtension.getStore()) return plain();
    return join(base, inside, () =>
      state.ambient && inOwnStore(base) ? Promise.reject(new Error(OWN_STORE)) : plain(),
    );
  }

  base._request = function (request) {
    const inside = (open: Keyed): Promise<unknown> => {
      const send = (): Promise<unknown> => _request.call(this, { ...request, transaction: handleFor(open) });
      return open.track(state.ambient || this._extensions.isEmpty() ? send() : inExtension.run(true, send));
    };
    return route(request.transaction, inside, () => _request.call(this, request));
  };

  base._executeRequest = function (request) {
    const send = (): Promise<unknown> => _executeRequest.call(this, request);
    const inside = (open: Keyed): Promise<unknown> => {
      const answer = open.statement(send, sqlOf(request));
      // Prisma cannot undo half of a nested write inside a transaction, and its own errors leave that usable.
      answer.catch((error: unknown) => mayBeHalfDone(base, request, error) && open.forbidCommit(error));
      return answer;
    };
    return request.transaction?.[KEYED]?.enterByClient(inside) ?? send();
  };

  base.$transaction = async function (batch, options) {
    const body = async (inner: Keyed): Promise<unknown> => {
      if (typeof batch === "function") return batch(clientFor(this, inner));
      const results = [];
      for (const query of batch) results.push(await query.requestTransaction(handleFor(inner)));
      return results;
    };
    const inside = (open: Keyed): Promise<unknown> => savepoint(open, options?.isolationLevel, body);
    return route(handleOf(this), inside, () => $transaction.call(this, batch, options));
  };
  return state;
}
/* eslint-enable */

/** Whether a store that a user wrote has a transaction open on this client, where nothing can be routed. */
function inOwnStore(base: Client): boolean {
  const found = enclosing<Transaction<Partial<Client> | undefined>>(
    ({ native }) => native?._originalClient === base,
  );
  return found !== undefined && !found.viaOutside && !found.transaction.committed;
}
const OWN_STORE =
  "An ambient client joins only the transactions of `prismaStore`. Use the `db` that the work is given.";

const handleFor = (transaction: Keyed): Handle => ({ ...transaction.native, [KEYED]: transaction });

/** The transaction that a client's queries go to, if any. */
export function handleOf(client: Client): Handle | undefined {
  let found: Handle | undefined;
  void client._createPrismaPromise((handle) => Promise.resolve(void (found = handle))).then();
  return found;
}

/** `client`, with its extensions, bound to a keyed transaction. */
export function clientFor(client: Client, transaction: Keyed): Client {
  const base = client._originalClient;
  // Prisma's own transaction client has no `$extends`, and before version 7 no `$transaction`.
  const tx: Client = overlay(client._createItxClient(handleFor(transaction), "", { stack: [] }), {
    $transaction: (...call: Parameters<Client["$transaction"]>) => base.$transaction.apply(tx, call),
    $extends: (extension: unknown) => clientFor(base.$extends.call(tx, extension), transaction),
  });
  return tx;
}

/** The store's client, with the extensions that the caller's own adds to the same base client. */
export function withExtensions(ours: Client, theirs: Partial<Client> | undefined): Client {
  if (theirs?._originalClient !== ours._originalClient) return ours;
  const listOf = (list?: Extensions): object[] => (list ? [...listOf(list.previous), list.extension] : []);
  const has = listOf(ours._extensions.head);
  const added = listOf(theirs._extensions?.head).filter((extension) => !has.includes(extension));
  return added.reduce<Client>((client, extension) => client.$extends(extension), ours);
}

/** On a driver adapter, Prisma 6 never gives back a connection whose COMMIT has failed. */
export const leaksAtCommit = (base: Client): boolean =>
  base._clientVersion.startsWith("6.") && base._engineConfig.adapter !== undefined;

export const poolSizeOf = ({ _engineConfig: { adapter } }: Client): number | undefined =>
  adapter?.externalPool?.options.max ?? adapter?.config?.max;

/** Through the client, since each version and generator of Prisma keeps its Decimal class somewhere else. */
export const decimalOf = (base: Client, value: string): unknown =>
  base._requestHandler.unpack({ result: { $type: "Decimal", value } }, []);

function sqlOf({ action, args }: Request): string | undefined {
  if (action !== "queryRaw" && action !== "executeRaw") return undefined;
  return Array.isArray(args) ? String(args[0]) : (args as { sql?: string }).sql;
}

function mayBeHalfDone(base: Client, { model = "", args }: Request, error: unknown): boolean {
  // The row to update is looked for first.
  if (String(error).includes("No record was found for an update")) return false;
  const { data, create, update } = (args ?? {}) as Record<string, object | undefined>;
  const written: Record<string, unknown> = { ...data, ...create, ...update };
  const fields = base._runtimeDataModel.models[model]?.fields ?? [];
  return fields.some(({ name, kind }) => kind === "object" && written[name] !== undefined);
}
