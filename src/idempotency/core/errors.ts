/** Tells what a database error means, whichever client has wrapped it. */

/** The fields that Prisma, Drizzle and the drivers put on their errors. None of them is certain. */
interface Layer {
  code?: unknown;
  errorCode?: unknown;
  originalCode?: unknown;
  kind?: unknown;
  message?: unknown;
  cause?: unknown;
  clientVersion?: unknown;
  meta?: { code?: unknown; driverAdapterError?: unknown };
}

/** An error and everything that it wraps, outermost first. */
function layers(error: unknown, depth = 0): Layer[] {
  if (typeof error !== "object" || error === null || depth > 8) return [];
  const layer: Layer = error;
  return [layer, ...layers(layer.meta?.driverAdapterError ?? layer.cause, depth + 1)];
}

const codesOf = ({ code, errorCode, originalCode, kind, meta }: Layer): string[] =>
  [code, errorCode, originalCode, kind, meta?.code].filter((each) => typeof each === "string");

/** Looks for PostgreSQL's five-character code or a client's own name for it, and failing that, for words. */
export function hasCode(error: unknown, code: RegExp, words?: RegExp): boolean {
  // A validator's message can quote the caller, who must not be able to pass for a fault.
  if (layers(error)[0]?.code === "BAD_REQUEST") return false;
  return layers(error).some(
    (layer) => codesOf(layer).some((each) => code.test(each)) || words?.test(String(layer.message)),
  );
}

/** A serialization failure or a deadlock: the same transaction may well succeed if it starts again. */
export const isConflict = (error: unknown): boolean =>
  hasCode(error, /^(40001|40P01|P2034|TransactionWriteConflict)$/);

/** What PostgreSQL says to every statement after one has failed. */
export const isAborted = (error: unknown): boolean =>
  hasCode(error, /^25P02$/, /current transaction is aborted/);

/** PostgreSQL's codes (connection, read-only standby, eviction, too many clients, stopping), then the clients'. */
const UNAVAILABLE_CODE =
  /^(08\w{3}|25006|25P03|53300|57P0[123]|P100[128]|P1017|P2024|P2037|DatabaseNotReachable|ConnectionClosed|SocketTimeout|CONNECT(ION)?_(CLOSED|ENDED|DESTROYED|TIMEOUT))$/;
/** `pg` and Prisma's transaction manager give these faults no code of their own. */
const UNAVAILABLE_WORDS =
  /Connection terminated|is not queryable|timeout exceeded when trying to connect|Query read timeout|Unable to start a transaction|within connectMs/;
const SOCKET_CODE =
  /^E(CONN(REFUSED|RESET)|NOTFOUND|AI_AGAIN|NOENT|(HOST|NET)UNREACH|ADDRNOTAVAIL|TIMEDOUT|PIPE)$/;

const raisedByClient = new WeakSet<object>();

/** Notes that the database client raised an error. The work's own `fetch` can fail with the same socket codes. */
export function blameDatabase(error: unknown): never {
  for (const layer of layers(error)) raisedByClient.add(layer);
  throw error;
}

export function isUnavailable(error: unknown): boolean {
  const isDatabaseSocket = (layer: Layer): boolean =>
    SOCKET_CODE.test(String(layer.code)) && (raisedByClient.has(layer) || "clientVersion" in layer);
  return hasCode(error, UNAVAILABLE_CODE, UNAVAILABLE_WORDS) || layers(error).some(isDatabaseSocket);
}

/** The work went on, but what it wrote can no longer commit whole. */
export function unseenFailure(cause: unknown): Error {
  // Prisma puts the reason on the last line, under the query's arguments.
  const reason = String(layers(cause).at(-1)?.message ?? cause)
    .trim()
    .split("\n")
    .at(-1);
  return new Error(
    `Nothing was stored, because a statement failed and its error was caught or never awaited: ${reason}`,
    { cause },
  );
}
