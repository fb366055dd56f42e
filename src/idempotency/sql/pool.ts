/** Transactions on a pool of plain connections: node-postgres or postgres.js. */
import { withinConnectMs } from "../core/deadline";
import type { Claim } from "../core/store";
import { ignore } from "../core/transaction";

/** What `transactOn` needs of a pool. `Connection` is one that is taken from it. */
export interface Pooling<Connection> {
  connect: () => Promise<Connection>;
  release: (connection: Connection, broken: boolean) => void;
  /** Sends a statement, and returns the name of the command that the server says it ran. */
  command: (connection: Connection, sql: string) => PromiseLike<{ command: string }>;
}

const BEGIN = {
  ReadCommitted: "BEGIN ISOLATION LEVEL READ COMMITTED",
  RepeatableRead: "BEGIN ISOLATION LEVEL REPEATABLE READ",
  Serializable: "BEGIN ISOLATION LEVEL SERIALIZABLE",
};

/** Returns a driver's `begin`. */
export function transactOn<Connection>(
  { connect, release, command }: Pooling<Connection>,
  connectMs: number,
) {
  return async <T>({ isolationLevel }: Claim, body: (connection: Connection) => Promise<T>): Promise<T> => {
    const connecting = connect();
    const connection = await withinConnectMs(connectMs, connecting).catch((error: unknown) => {
      // A connection that comes too late must still go back.
      connecting.then((late) => release(late, false)).catch(ignore);
      throw error;
    });
    let broken = false;
    try {
      await command(connection, isolationLevel ? BEGIN[isolationLevel] : "BEGIN");
      const result = await body(connection);
      if ((await command(connection, "COMMIT")).command === "COMMIT") return result;
      throw new Error("Nothing was stored: a statement had failed, so PostgreSQL refused the commit.");
    } catch (error) {
      await command(connection, "ROLLBACK").then(ignore, () => (broken = true));
      throw error;
    } finally {
      release(connection, broken);
    }
  };
}
