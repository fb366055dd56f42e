/**
 * Routes a Prisma client's queries into keyed work. Prisma has no public way to do that: a Proxy misses a delegate
 * that was kept since start-up, and an extension misses callback transactions. So this file wraps three methods of
 * the base client, which every extended client inherits.
 */
import { AsyncLocalStorage } from "node:async_hooks";
import { ambientTransaction, transactionOn } from "../core/join";
import { rawStatement } from "../core/raw-sql";
import { savepoint } from "../core/savepoint";
import type { Transaction } from "../core/transaction";
import { overlay } from "../sql/overlay";
import { checkInternals, handleOf, mayBeHalfDone, rawOf, type Client, type Handle } from "./internals";

/** On a handle, the keyed transaction that its queries belong in. */
export const KEYED = Symbol.for("order-once.prisma.transaction.2");
/** On a client from `clientFor`, the handle of its queries. */
export const HANDLE = Symbol.for("order-once.prisma.handle.2");
const STATE = Symbol.for("order-once.prisma.state.2");

export type Open = Transaction<Handle>;
type Inside = (open: Open) => Promise<unknown>;

interface State {
  ambient: boolean;
  /** An extension may query the client that it extends, as row-level security does. That joins, ambient or not. */
  inExtension: AsyncLocalStorage<true>;
}
type Base = Client & { [STATE]: State };

/** The client that `db` was extended from, if it was, with its methods wrapped. */
export function baseOf(db: unknown): Base {
  const base = (db as Partial<Client>)._originalClient as Base;
  if (base?.[STATE]) return base;
  checkInternals(base);
  return Object.assign(base, { [STATE]: wrap(base) });
}

/**
 * Makes every query of a Prisma client, and of any client extended from it, join the keyed work that it is
 * called in. It returns the same client, which is unchanged anywhere else.
 *
 * @example
 * export const db = ambient(new PrismaClient({ adapter }));
 */
export function ambient<Db extends object>(db: Db): Db {
  baseOf(db)[STATE].ambient = true;
  return db;
}

export const targetOf = (base: Client): { database: object; pool?: object } => ({
  database: base,
  pool: base._engineConfig.adapter?.externalPool ?? undefined,
});

function wrap(base: Client): State {
  // eslint-disable-next-line @typescript-eslint/unbound-method -- each is called on the client that it came through
  const { _request, _executeRequest, $transaction } = base;
  const state: State = { ambient: false, inExtension: new AsyncLocalStorage() };
  const target = targetOf(base);

  function route(
    handle: Handle | undefined,
    inside: Inside,
    plain: () => Promise<unknown>,
  ): Promise<unknown> {
    if (handle) return (handle[KEYED] as Open | undefined)?.enterByClient(inside) ?? plain();
    if (!state.ambient && !state.inExtension.getStore()) return plain();
    try {
      const find = state.ambient ? ambientTransaction : transactionOn;
      return find<Handle>(target)?.enter(inside, plain) ?? plain();
    } catch (error) {
      return Promise.reject(error as Error);
    }
  }

  base._request = function (request) {
    const inside: Inside = (open) => {
      const transaction = request.transaction?.[KEYED] === open ? request.transaction : handleFor(open);
      const send = (): Promise<unknown> => _request.call(this, { ...request, transaction });
      if (this._extensions.isEmpty()) return send();
      // An extension may await something before it sends the query, and the commit must wait for that too.
      return open.track(state.ambient ? send() : state.inExtension.run(true, send));
    };
    return route(request.transaction, inside, () => _request.call(this, request));
  };

  base._executeRequest = function (request) {
    const send = (): Promise<unknown> => _executeRequest.call(this, request);
    const inside: Inside = (open) => {
      const raw = rawOf(request);
      if (raw) return rawStatement(open, raw.text, raw.values, send);
      // Prisma sends the `findUnique` calls of one tick as one statement.
      if (request.action.startsWith("find"))
        return open.statement(send, request.action.startsWith("findUnique"));
      const answer = open.statement(send);
      // Prisma cannot undo half of a nested write inside a transaction, and its own errors leave that usable.
      answer.catch((error: unknown) => mayBeHalfDone(base, request, error) && open.forbidCommit(error));
      return answer;
    };
    return (request.transaction?.[KEYED] as Open | undefined)?.enterByClient(inside) ?? send();
  };

  base.$transaction = async function (this: Client, batch, options) {
    const body: Inside = async (inner) => {
      if (typeof batch === "function") return batch(clientFor(this, inner));
      const results = [];
      for (const query of batch) results.push(await query.requestTransaction(handleFor(inner)));
      return results;
    };
    const modes = { isolationLevel: options?.isolationLevel, timeoutMs: options?.timeout };
    return route(
      handleOf(this),
      (open) => savepoint(open, modes, body),
      () => $transaction.call(this, batch, options),
    );
  };
  return state;
}

const handleFor = (transaction: Open): Handle => ({ ...transaction.native, [KEYED]: transaction });

/** `client`, with its extensions, bound to a keyed transaction. */
export function clientFor(client: Client, transaction: Open): Client {
  const handle = handleFor(transaction);
  return addMissingMethods(client, client._createItxClient(handle, "", { stack: [] }), handle);
}

/** Gives Prisma's transaction client `bound` what it lacks: `$extends`, and before version 7, `$transaction`. */
export function addMissingMethods(client: Client, bound: Client, handle: Handle): Client {
  const tx: Client = overlay(bound, {
    [HANDLE]: handle,
    $extends: (extension: unknown) =>
      clientFor(baseOf(tx).$extends.call(tx, extension), handle[KEYED] as Open),
    $transaction(...call: Parameters<Client["$transaction"]>) {
      const base = baseOf(tx);
      const nest = (): Promise<unknown> => client.$transaction.apply(tx, call);
      // An extension's own `$transaction` calls that of the client which it extends.
      return client.$transaction === base.$transaction ? nest() : base[STATE].inExtension.run(true, nest);
    },
  });
  return tx;
}
