/**
 * Lets several attempts share the embedded database's one connection, and still race as they would on a server.
 *
 * Statements take turns, first come first served. A transaction keeps the connection only once it has written a
 * row or taken a lock, which is the point from which a server would make its duplicate wait. Until then it
 * gives way after each statement, so two transactions that look before they insert both find nothing.
 */
import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate as nextTurn } from "node:timers/promises";
import pg from "pg";
import { startPostgres } from "./postgres";

/** The attempt or job that a statement is sent for. */
export interface Caller {
  isAlive: () => boolean;
  /** Hears of each statement that ran. `committed` is whether it made anything permanent. */
  ran?: (sql: string, rows: number | "failed", committed: boolean) => void;
}

export const callers = new AsyncLocalStorage<Caller>();

/** What the code of a dead process waits for. */
export const forever = (): Promise<never> => new Promise(() => {});

/** Under stricter isolation a server would fail one of two such transactions, so they may not interleave here. */
const MUST_KEEP_CONNECTION = `
  SELECT pg_current_xact_id_if_assigned() IS NOT NULL
    OR current_setting('transaction_isolation') <> 'read committed'
    OR EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory'
      OR locktype = 'relation' AND mode NOT IN ('AccessShareLock', 'RowShareLock', 'RowExclusiveLock')) AS keep`;
const NO_ROWS: pg.QueryResult = { command: "", rowCount: 0, oid: 0, fields: [], rows: [] };

const client = await startPostgres();
let lastSent: Promise<unknown> = Promise.resolve();
let lastTurn: Promise<unknown> = Promise.resolve();
let crashes = 0;
let schemaChanged = false;

/** Whether a file has created, altered or dropped something, which emptying the tables does not undo. */
export const hasChangedSchema = (): boolean => schemaChanged;

function send(query: string | pg.QueryConfig): Promise<pg.QueryResult> {
  const result = lastSent.then(() => client.query(query));
  lastSent = result.catch(() => {});
  return result;
}

/** Waits for the connection, and resolves to the function that gives it back. */
export async function takeTurn(): Promise<() => void> {
  const before = lastTurn;
  let giveBack = (): void => {};
  lastTurn = new Promise<void>((resolve) => (giveBack = resolve));
  await before;
  // Whoever had the last turn first runs on to its next statement, which makes the order the same in every run.
  await nextTurn();
  return giveBack;
}

/** As when a server is killed: its open transaction rolls back, and no statement of its is sent or answered. */
export function dropConnections(): void {
  crashes++;
  lastTurn = send("ROLLBACK; SELECT pg_advisory_unlock_all()");
}

/** Undoes the last run's settings. */
export const resetSession = (): Promise<unknown> => send("RESET ALL");

function connect(): { query: (query: pg.QueryConfig) => Promise<pg.QueryResult> } {
  const caller = callers.getStore();
  const crashesBefore = crashes;
  /** BEGIN and the settings after it, sent again each time the transaction takes the connection. */
  let opening: string[] = [];
  let giveBack: (() => void) | undefined;
  let keeping = false;
  let last: Promise<unknown> = Promise.resolve();

  const isDead = (): boolean => crashes !== crashesBefore || caller?.isAlive() === false;
  const sendIfAlive: typeof send = (query) => (isDead() ? forever() : send(query));

  async function run(query: pg.QueryConfig): Promise<pg.QueryResult> {
    const sql = query.text.trim();
    const ends = /^(COMMIT|ROLLBACK)$/.test(sql);
    if (sql === "BEGIN" || (ends && !giveBack)) {
      opening = ends ? [] : [sql];
      caller?.ran?.(sql, 0, false);
      return isDead() ? forever() : NO_ROWS;
    }

    if (!giveBack) {
      if (isDead()) return forever();
      giveBack = await takeTurn();
      if (opening.length > 0) await sendIfAlive(opening.join(";"));
    }
    const alone = opening.length === 0;
    try {
      const result = await sendIfAlive(query);
      caller?.ran?.(sql, result.rowCount ?? 0, sql === "COMMIT" || (alone && result.command !== "SELECT"));
      schemaChanged ||= /^(CREATE|ALTER|DROP|DO)$/.test(result.command);
      if (/^(SET|SAVEPOINT)\b/i.test(sql)) opening.push(sql);
      if (!alone && !ends) {
        // Giving way would also end a setting that was made for this transaction, which `opening` cannot send again.
        keeping ||=
          /set_config/i.test(sql) || (await sendIfAlive(MUST_KEEP_CONNECTION)).rows[0].keep === true;
        if (!keeping) await sendIfAlive("COMMIT");
      }
      return isDead() ? await forever() : result;
    } catch (error) {
      caller?.ran?.(sql, "failed", false);
      // PostgreSQL refuses the rest of a transaction after an error, and the learner must see that too.
      keeping = true;
      throw error;
    } finally {
      if (alone || ends || !keeping) {
        giveBack();
        giveBack = undefined;
      }
    }
  }

  return {
    query(query) {
      const result = last.then(() => run(query));
      last = result.catch(() => {});
      return result;
    },
  };
}

/** As much of a pool as Prisma's adapter uses. The adapter recognises a pool by its class. */
export const createPool = (): pg.Pool =>
  Object.assign(new pg.Pool(), {
    query: (query: pg.QueryConfig) => connect().query(query),
    connect: () => Promise.resolve({ ...connect(), release() {}, on() {}, removeListener() {} }),
  });
