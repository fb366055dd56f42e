/**
 * A connection that keyed work borrows from an ambient pool is the attempt's own, and a transaction on it is a
 * savepoint. So any client that sits on the pool joins: Prisma 8, Kysely, Knex, Drizzle, pg-boss.
 */
import { setImmediate } from "node:timers/promises";
import type { Pool, PoolClient } from "pg";
import { SESSION_LOCK, settingsIn, statementsIn } from "../core/raw-sql";
import { applyModes, savepoint, type Modes } from "../core/savepoint";
import { ignore } from "../core/transaction";
import { sqlOf, standIn, statement, valuesOf, type Open } from "./client";

const BEGIN = /^(?:BEGIN(?:\s+WORK|\s+TRANSACTION)?|START\s+TRANSACTION)\b([^]*)$/i;
const SET_TRANSACTION = /^SET\s+TRANSACTION\b([^]*)$/i;
const END = /^(?:(COMMIT|END)|ROLLBACK|ABORT)(?:\s+WORK|\s+TRANSACTION)?$/i;

const resultOf = (command: string): object => ({ command, rowCount: null, oid: null, rows: [], fields: [] });

const NEVER_ENDED = "A transaction on a connection from the pool was left open, with no COMMIT or ROLLBACK.";
const LOCK_REFUSED =
  "In keyed work `pool.connect` joins the transaction, so it cannot hold a session lock. Use `pg_advisory_xact_lock`.";

/** The settings that decide which rows a query sees. */
const VISIBILITY_SETTING = /\.|^role$|^search_path$/i;
/** For each attempt, the statement by which a borrower last changed each of them outside a transaction. */
const settingsOf = new WeakMap<Open, Map<string, { text: string; isHeld: () => boolean }>>();

export function lend(owner: Open): PoolClient {
  let borrowed: Borrowed | undefined;
  let released = false;
  let last: Promise<unknown> = Promise.resolve();
  const isHeld = (): boolean => !released;
  const sessionSettings =
    settingsOf.get(owner.root) ?? settingsOf.set(owner.root, new Map()).get(owner.root)!;

  /** As on a real connection, each call waits for the one before it, whether the borrower awaits them or not. */
  function inOrder<T>(call: () => Promise<T>): Promise<T> {
    const done = last.then(call);
    last = done.catch(ignore);
    return done;
  }

  async function end(commit: boolean): Promise<object> {
    const ending = borrowed;
    borrowed = undefined;
    await (commit ? ending?.commit() : ending?.rollBack());
    return resultOf(commit ? "COMMIT" : "ROLLBACK");
  }

  /** Two borrowers that each set their own tenant would be one session here, and the second would win. */
  function refuseConflictingSettings(args: unknown[]): void {
    if (borrowed) return;
    for (const name of settingsIn(sqlOf(args), valuesOf(args)).map(String)) {
      const text = JSON.stringify([sqlOf(args), String(valuesOf(args))]);
      const other = sessionSettings.get(name);
      if (other && other.isHeld !== isHeld && other.isHeld() && other.text !== text) {
        throw new Error(
          `Two connections set ${name} at once, and in keyed work they are one. Use a transaction.`,
        );
      }
      if (VISIBILITY_SETTING.test(name)) sessionSettings.set(name, { text, isHeld });
    }
  }

  async function send(args: unknown[]): Promise<unknown> {
    // The unlock would come before the writes commit, or after a failed statement not at all.
    if (SESSION_LOCK.test(sqlOf(args))) throw new Error(LOCK_REFUSED);
    // A text of several statements goes on as it is, and is refused if one of them begins or ends a transaction.
    const statements = statementsIn(sqlOf(args));
    const command = statements.length === 1 ? statements[0]! : "";
    const [begin, modes, ending] = [BEGIN, SET_TRANSACTION, END].map((pattern) => pattern.exec(command));

    refuseConflictingSettings(args);
    if (ending) return end(Boolean(ending[1]));
    if (begin) borrowed ??= await beginSavepoint(owner, modesOf(begin[1]));
    else if (modes && borrowed) await applyModes(borrowed.inner, modesOf(modes[1]));
    else return (borrowed?.inner ?? owner).enterByClient((open) => statement(open, args));
    return resultOf(begin ? "BEGIN" : "SET");
  }

  function query(...args: unknown[]): Promise<unknown> {
    if (released) return Promise.reject(new Error("This query came after its connection had been released."));
    return inOrder(() => send(args));
  }

  function release(error: unknown): void {
    released = true;
    void inOrder(() => {
      // Releasing with an error is node-postgres's way to give a transaction up. Without one, a COMMIT is missing.
      if (borrowed && !error) borrowed.inner.parent?.forbidCommit(new Error(NEVER_ENDED));
      return end(false);
    });
  }

  // A borrower that nobody awaits has sent no query yet. This keeps the attempt open until it has.
  void owner.track(setImmediate());
  const client = standIn(owner, query, release);
  // The pool's listeners hear that the connection changes hands. Prisma 8 needs that: after an outage it destroys
  // the socket of every client that it has not seen released. A listener's clean-up must not reach the transaction.
  const pool = owner.driver.pool as Pool;
  const { query: realQuery } = client as { query: unknown };
  pool.emit("release", undefined, Object.assign(client, { query: () => Promise.resolve(resultOf("")) }));
  pool.emit("acquire", Object.assign(client, { query: realQuery }));
  return client;
}

/** A savepoint that ends when the borrower says so in SQL, and not when a callback returns. */
interface Borrowed {
  inner: Open;
  commit(): Promise<void>;
  rollBack(): Promise<void>;
}

function beginSavepoint(owner: Open, modes: Modes): Promise<Borrowed> {
  return new Promise((opened, failed) => {
    const body = (inner: Open): Promise<void> =>
      new Promise((finish) => {
        tieToOuter(inner, inner.parent!);
        opened({
          inner,
          commit: () => (finish(), ended),
          rollBack: () => (inner.abort(new Error("A transaction was rolled back.")), ended.catch(ignore)),
        });
      });
    const ended: Promise<void> = owner.enterByClient((outer) => savepoint(outer, modes, body));
    ended.catch(failed);
  });
}

function tieToOuter(inner: Open, outer: Open): void {
  // The borrower's code runs in the context of `outer`, so its callbacks are known only by when they were added.
  const before = outer.callbacks.length;
  inner.onEnd(() => inner.undone && outer.callbacks.splice(before));

  // Once the work has returned, a transaction that has stopped sending queries will never get its COMMIT.
  async function giveUp(): Promise<void> {
    await inner.track(setImmediate());
    await inner.idle();
    if (!inner.returned) inner.abort(new Error(NEVER_ENDED));
  }
  outer.onReturn = () => void giveUp();
  if (outer.returned) outer.onReturn();
}

const MODE = /ISOLATION\s+LEVEL\s+(SERIALIZABLE|\w+\s+\w+)|READ\s+(ONLY|WRITE)|NOT\s+DEFERRABLE|,/gi;

function modesOf(text = ""): Modes {
  const modes: Modes = {};
  for (const [, level, access] of text.matchAll(MODE)) {
    if (level) modes.isolationLevel = level;
    if (access) modes.readOnly = /ONLY/i.test(access);
  }
  const unknown = text.replace(MODE, "").trim();
  if (unknown) throw new Error(`A transaction inside keyed work is a savepoint, which cannot be ${unknown}.`);
  return modes;
}
