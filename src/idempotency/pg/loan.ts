/**
 * A connection that keyed work borrows from an ambient pool is the attempt's own, and a transaction on it is a
 * savepoint. So any client that sits on the pool joins: Prisma 8, Kysely, Knex, Drizzle, pg-boss.
 */
import { setImmediate } from "node:timers/promises";
import type { PoolClient } from "pg";
import { statementsIn } from "../core/raw-sql";
import { applyModes, savepoint, type Modes } from "../core/savepoint";
import { ignore } from "../core/transaction";
import { sqlOf, standIn, statement, type Open } from "./client";

const BEGIN = /^(?:BEGIN(?:\s+WORK|\s+TRANSACTION)?|START\s+TRANSACTION)\b([^]*)$/i;
const SET_TRANSACTION = /^SET\s+TRANSACTION\b([^]*)$/i;
const END = /^(?:(COMMIT|END)|ROLLBACK|ABORT)(?:\s+WORK|\s+TRANSACTION)?$/i;
const SESSION_LOCK = /\bpg_(try_)?advisory_lock(_shared)?\s*\(/i;

const resultOf = (command: string): object => ({ command, rowCount: null, oid: null, rows: [], fields: [] });

export function lend(owner: Open): PoolClient {
  let borrowed: Borrowed | undefined;
  let released = false;

  async function query(...args: unknown[]): Promise<unknown> {
    const sql = sqlOf(args);
    if (released) throw new Error("This query came after its connection had been released.");
    // The unlock would come before the writes commit, or after a failed statement not at all.
    if (SESSION_LOCK.test(sql)) {
      throw new Error(
        "In keyed work `pool.connect` joins the transaction, so it cannot hold a session lock. Use `pg_advisory_xact_lock`.",
      );
    }
    // A text of several statements goes on as it is, and is refused if one of them begins or ends a transaction.
    const [first = "", second] = statementsIn(sql);
    const command = second ? "" : first;

    const begin = BEGIN.exec(command);
    if (begin) {
      const mine = (borrowed ??= borrow(owner, modesOf(begin[1])));
      await mine.opened.catch((error: unknown) => {
        if (borrowed === mine) borrowed = undefined;
        throw error;
      });
      return resultOf("BEGIN");
    }

    const end = END.exec(command);
    if (end) {
      const ending = borrowed;
      borrowed = undefined;
      await (end[1] ? ending?.commit() : ending?.rollBack());
      return resultOf(end[1] ? "COMMIT" : "ROLLBACK");
    }

    const modes = borrowed && SET_TRANSACTION.exec(command);
    const target = borrowed ? await borrowed.opened : owner;
    if (!modes) return target.enterByClient((open) => statement(open, args));
    await applyModes(target, modesOf(modes[1]));
    return resultOf("SET");
  }

  // A borrower that nobody awaits has sent no query yet. This keeps the attempt open until it has.
  void owner.track(setImmediate());
  return standIn(owner, query, (error) => {
    released = true;
    // Releasing with an error is node-postgres's way to give a transaction up. Without one, a COMMIT is missing.
    if (borrowed && !error) owner.forbidCommit(new Error(NEVER_ENDED));
    void borrowed?.rollBack();
    borrowed = undefined;
  });
}

const NEVER_ENDED = "A transaction on a connection from the pool was left open, with no COMMIT or ROLLBACK.";

/** A savepoint that is driven by SQL, and not by a callback. */
interface Borrowed {
  opened: Promise<Open>;
  commit(): Promise<void>;
  rollBack(): Promise<void>;
}

function borrow(owner: Open, modes: Modes): Borrowed {
  let finish = ignore;
  let ended: Promise<void>;
  const opened = new Promise<Open>((resolve, reject) => {
    const body = (inner: Open): Promise<void> => {
      watch(inner, inner.parent!);
      resolve(inner);
      return new Promise((resolve) => (finish = resolve));
    };
    ended = owner.enterByClient((outer) => savepoint(outer, modes, body));
    ended.catch(reject);
  });
  return {
    opened,
    commit: () => opened.then(() => (finish(), ended)),
    rollBack: () => opened.then((inner) => (inner.abort(new Error(UNDONE)), ended)).catch(ignore),
  };
}

const UNDONE = "A transaction that nobody awaited was rolled back.";

function watch(inner: Open, outer: Open): void {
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
