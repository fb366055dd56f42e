/** Transactions on a pool of plain connections: node-postgres or postgres.js. */
import { withinConnectMs } from "../core/deadline";
import type { Driver, Row } from "../core/transaction";
import type { Sender } from "./statements";

export interface Result {
  rows: Row[];
  count: number;
  command: string;
}

/** What a driver must be able to do. `Connection` is one that is taken from its pool. */
export interface Pooling<Connection> {
  pool: object;
  size: number | undefined;
  connect: () => Promise<Connection>;
  release: (connection: Connection, broken: boolean) => void;
  send: (connection: Connection, sql: string, values?: unknown[]) => Promise<Result>;
}

const BEGIN = {
  ReadCommitted: "BEGIN ISOLATION LEVEL READ COMMITTED",
  RepeatableRead: "BEGIN ISOLATION LEVEL REPEATABLE READ",
  Serializable: "BEGIN ISOLATION LEVEL SERIALIZABLE",
};

export function poolDriver<Connection>(
  { pool, size, connect, release, send }: Pooling<Connection>,
  connectMs: number,
): Driver<Connection> {
  return {
    database: pool,
    connections: size,
    send: async (connection, sql, values) => (await send(connection, sql, values)).rows,
    async begin({ isolationLevel }, body) {
      const connecting = connect();
      const connection = await withinConnectMs(connectMs, connecting).catch((error: unknown) => {
        // A connection that comes too late must still go back.
        connecting.then((late) => release(late, false)).catch(() => {});
        throw error;
      });
      let broken = false;
      try {
        await send(connection, isolationLevel ? BEGIN[isolationLevel] : "BEGIN");
        const result = await body(connection);
        if ((await send(connection, "COMMIT")).command === "COMMIT") return result;
        throw new Error("Nothing was stored: a statement had failed, so PostgreSQL refused the commit.");
      } catch (error) {
        await send(connection, "ROLLBACK").catch(() => (broken = true));
        throw error;
      } finally {
        release(connection, broken);
      }
    },
  };
}

export function senderOf(send: (sql: string, values: unknown[]) => Promise<Result>): Sender {
  return {
    rows: async (sql, values) => (await send(sql, values)).rows,
    count: async (sql, values) => (await send(sql, values)).count,
  };
}
