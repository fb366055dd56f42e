/** The fields that Prisma, its driver adapter and `pg` put on their errors. None of them is certain. */
interface DatabaseError {
  code?: unknown;
  kind?: unknown;
  originalCode?: unknown;
  message?: unknown;
  cause?: unknown;
  meta?: { code?: unknown; driverAdapterError?: unknown };
}

/** An error and everything that it wraps, outermost first. */
function layers(error: unknown, depth = 0): DatabaseError[] {
  if (typeof error !== "object" || error === null || depth > 8) return [];
  const layer: DatabaseError = error;
  return [layer, ...layers(layer.meta?.driverAdapterError ?? layer.cause, depth + 1)];
}

/** PostgreSQL's five-character code for an error, wherever Prisma has put it. */
export function sqlState(error: unknown): string | undefined {
  return layers(error)
    .map((layer) => layer.originalCode ?? layer.meta?.code)
    .find((code) => typeof code === "string");
}

/** Connection faults (08), too many connections (53300), and a server that is stopping or starting (57P). */
const UNAVAILABLE_STATE = /^(08|53300|57P0[123])/;
/** Prisma's names for the same, and for a pool with no free connection (P2024). */
const UNAVAILABLE_NAME =
  /^(P100[128]|P1017|P2024|P2037|DatabaseNotReachable|ConnectionClosed|SocketTimeout)$/;
/** `pg` and Prisma's transaction manager give these faults no code of their own. */
const UNAVAILABLE_MESSAGE =
  /Connection terminated|is not queryable|timeout exceeded when trying to connect|Unable to start a transaction/;

export function isUnavailable(error: unknown): boolean {
  // A validator's message can quote the caller, who must not be able to pass for an outage.
  if (layers(error)[0]?.code === "BAD_REQUEST") return false;
  return (
    UNAVAILABLE_STATE.test(sqlState(error) ?? "") ||
    layers(error).some(
      ({ code, kind, message }) =>
        UNAVAILABLE_NAME.test(String(kind ?? code)) || UNAVAILABLE_MESSAGE.test(String(message)),
    )
  );
}

/** With Prisma's code for the same fault. */
export const noFreeConnection = (): Error =>
  Object.assign(new Error("The database did not answer within connectMs."), { code: "P2024" });
