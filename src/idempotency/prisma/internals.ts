/**
 * What the library uses of Prisma 6.19 and 7 that Prisma does not document. All of it is checked when a store or an
 * ambient client is made, so that a version which has changed any of it is refused.
 */

/** Prisma's handle on an open transaction. It travels with each query. */
export type Handle = Record<symbol, unknown>;

/** A query that has not started yet. */
export type Query<T = unknown> = PromiseLike<T> & { requestTransaction(handle: Handle): Promise<T> };

export interface Request {
  transaction?: Handle;
  action: string;
  model?: string;
  args?: unknown;
}

/** A list, from the latest extension back. */
interface Extensions {
  extension: object;
  previous?: Extensions;
}

interface Adapter {
  adapterName?: string;
  config?: { max?: number };
  options?: object;
  externalPool?: object | null;
}

export interface Client {
  $extends(extension: unknown): Client;
  $transaction(
    this: unknown,
    batch: Query[] | ((tx: Client) => Promise<unknown>),
    options?: { isolationLevel?: string; timeout?: number; maxWait?: number },
  ): Promise<unknown>;
  $queryRawUnsafe(sql: string, ...values: unknown[]): Query;
  _originalClient: Client;
  _activeProvider: string;
  _clientVersion: string;
  _globalOmit?: object;
  _extensions: { isEmpty(): boolean; head?: Extensions };
  _engineConfig: { adapter?: Adapter; overrideDatasources?: object };
  _runtimeDataModel: { models: Record<string, { fields: { name: string; kind: string }[] }> };
  _requestHandler: { unpack(data: unknown, path: string[]): unknown };
  _createPrismaPromise(start: (handle?: Handle) => Promise<unknown>): PromiseLike<unknown>;
  _createItxClient(handle: Handle, scopeId: string, scope: { stack: string[] }): Client;
  /** A query before its extensions have run. */
  _request(this: Client, request: Request): Promise<unknown>;
  /** A query after its extensions have run. */
  _executeRequest(this: Client, request: Request): Promise<unknown>;
}

/** Each tries one internal on the base client. */
const CHECKS: Record<string, (base: Client) => unknown> = {
  version: (base) => /^(6\.19|7)\./.test(base._clientVersion),
  _request: (base) => base._request.length === 1 && base._executeRequest.length === 1,
  _createItxClient: (base) => handleOf(base._createItxClient({}, "", { stack: [] })),
  _extensions: (base) =>
    base._extensions.isEmpty() && extensionsOf(base.$extends({}).$extends({})).length === 2,
  _runtimeDataModel: (base) =>
    Object.values(base._runtimeDataModel.models).every(({ fields }) => fields[0]?.kind),
  _requestHandler: (base) => String(decimalOf(base, "1")) === "1",
  externalPool: ({ _engineConfig: { adapter } }) =>
    adapter?.adapterName !== "@prisma/adapter-pg" || "externalPool" in adapter,
};

export function checkInternals(base: Client | undefined): void {
  const refusal = (what: string, cause?: unknown): Error =>
    new Error(`Order Once needs a PrismaClient of Prisma 6.19 or 7, and ${what}`, { cause });
  if (!base) throw refusal("this is none. For Prisma 8, give its pool to `ambient` and `pgStore` from /pg.");
  if (base._activeProvider !== "postgresql") {
    throw new Error(`Order Once needs PostgreSQL, and this Prisma client is for ${base._activeProvider}.`);
  }
  for (const [name, check] of Object.entries(CHECKS)) {
    try {
      if (!check(base)) throw new Error("The check failed.");
    } catch (cause) {
      throw refusal(`this one's ${name} is not like theirs.`, cause);
    }
  }
}

/** The transaction that a client's queries go to, if any. */
export function handleOf(client: Client): Handle | undefined {
  let found: Handle | undefined;
  void client._createPrismaPromise((handle) => Promise.resolve(void (found = handle))).then();
  return found;
}

export function extensionsOf(client: Client): object[] {
  const listOf = (list?: Extensions): object[] => (list ? [...listOf(list.previous), list.extension] : []);
  return listOf(client._extensions.head);
}

/** On a driver adapter, Prisma 6 never gives back a connection whose COMMIT has failed. */
export const leaksAtCommit = (base: Client): boolean =>
  base._clientVersion.startsWith("6.") && base._engineConfig.adapter !== undefined;

/** Through the client, since each version and generator of Prisma keeps its Decimal class somewhere else. */
export const decimalOf = (base: Client, value: string): unknown =>
  base._requestHandler.unpack({ result: { $type: "Decimal", value } }, []);

/** The text and the values of a raw query. */
export function rawOf({ action, args }: Request): { text: string; values: unknown[] } | undefined {
  if (action !== "queryRaw" && action !== "executeRaw") return undefined;
  if (Array.isArray(args)) return { text: String(args[0]), values: args.slice(1) };
  // A tagged template has `text`, and a query of `$queryRawTyped` has only `sql`.
  const { text, sql, values } = args as { text?: string; sql: string; values: unknown[] };
  return { text: text ?? sql, values };
}

/** Whether a write that failed had nested writes, some of which Prisma may have made already. */
export function mayBeHalfDone(base: Client, { model = "", args }: Request, error: unknown): boolean {
  // Prisma looks for the row to update before it writes anything.
  if (String(error).includes("No record was found for an update")) return false;
  const { data, create, update } = (args ?? {}) as Record<string, object | undefined>;
  const written: Record<string, unknown> = { ...data, ...create, ...update };
  const fields = base._runtimeDataModel.models[model]?.fields ?? [];
  return fields.some(({ name, kind }) => kind === "object" && written[name] !== undefined);
}
