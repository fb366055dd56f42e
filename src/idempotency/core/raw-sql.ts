/** Reads the SQL that the work sends, for the few statements that act on the transaction itself. */
import type { Transaction } from "./transaction";

const COMMENT = /--.*|\/\*[^]*?\*\//;
const QUOTED = /'[^']*'|"[^"]*"|(\$(?:[a-z_]\w*)?\$)[^]*?\1/;
const COMMENT_OR_QUOTED = new RegExp(`${COMMENT.source}|${QUOTED.source}`, "gi");

const PLAIN_QUERY = /^\s*(SELECT|INSERT|UPDATE|DELETE|WITH)\b/i;

/** The statements of a text, without comments or strings, so that nothing inside those passes for a command. */
export function statementsIn(sql: string): string[] {
  if (PLAIN_QUERY.test(sql) && !sql.includes(";")) return [sql];
  const keepNames = (text: string): string => (/^"[^;]*$/.test(text) ? text.replace(/\s/g, "_") : " ");
  return sql
    .replace(COMMENT_OR_QUOTED, keepNames)
    .split(";")
    .map((statement) => statement.trim())
    .filter(Boolean);
}

const BEGINS_OR_ENDS = /^(BEGIN|(START|PREPARE)\s+TRANSACTION|COMMIT|END|ABORT|ROLLBACK(?![^]*\sTO\s))\b/i;

const IN_A_TRANSACTION =
  "Keyed work is in a transaction already, and must not begin or end one. Use your client's nested transaction, " +
  "or a connection from an ambient pool.";

export const SESSION_LOCK = /\bpg_(try_)?advisory_lock(_shared)?\s*\(/i;

/** Sends one statement of the work whose text is known. */
export function rawStatement<Native, T>(
  open: Transaction<Native>,
  sql: string,
  values: unknown[] | undefined,
  query: () => Promise<T>,
): Promise<T> {
  const statements = statementsIn(sql);
  if (statements.some((statement) => BEGINS_OR_ENDS.test(statement))) {
    const error = new Error(IN_A_TRANSACTION);
    // Work that hid this error would commit what it meant to roll back, or lack the writes in a text with a BEGIN.
    if (statements.length > 1 || /^(ROLLBACK|ABORT)/i.test(statements[0]!)) open.root.forbidCommit(error);
    return Promise.reject(error);
  }
  if (SESSION_LOCK.test(sql)) open.root.tookSessionLock = true;
  const commands = statements
    .map((statement) => SAVEPOINT_COMMAND.exec(statement))
    .filter((found) => !!found);
  if (!open.parent && commands.length === 0) return open.statement(query);

  return open.statement(async () => {
    if (open.parent) await rememberSettings(open, sql, values);
    if (open.undone) return open.enter(query);
    const result = await query();
    for (const [, command = "", name = ""] of commands) followSavepoint(open, command, name);
    return result;
  });
}

const SAVEPOINT_COMMAND = /^(SAVEPOINT|RELEASE|ROLLBACK)\s(?:[^]*\s)?"?([^\s"]+)"?$/i;

/** A rollback to a savepoint drops the callbacks that belong to the writes which it undoes. */
function followSavepoint({ root, callbacks }: Transaction<unknown>, command: string, name: string): void {
  const stack = root.sqlSavepoints;
  if (/SAVEPOINT/i.test(command)) return void stack.push({ name, callbacks: callbacks.length });

  const at = stack.map((mark) => mark.name.toLowerCase()).lastIndexOf(name.toLowerCase());
  if (at < 0) return;
  if (/RELEASE/i.test(command)) return void stack.splice(at);
  callbacks.splice(stack[at]!.callbacks);
  stack.splice(at + 1);
}

/** The first argument of `set_config`: a string, a parameter, or an expression, which matches neither group. */
const SET_CONFIG = /\bset_config\s*\(\s*(?:'(?<quoted>[^']+)'\s*,|\$(?<position>\d+)(?:::\w+)?\s*,)?/;
const SET =
  /(?:\bSET\s+LOCAL|^\s*SET(?:\s+SESSION)?(?=\s+(?:ROLE|search_path|"?\w+\.)))\s+"?(?<named>TIME ZONE|[\w.]+)/;
/** Comments and strings are matched too, so that what they hold is passed over. */
const SETTING = new RegExp(`(?<skipped>${COMMENT.source}|'[^']*')|${SET_CONFIG.source}|${SET.source}`, "gi");

/** The name of each setting that a text changes, or `undefined` for a name that only the database can work out. */
export function settingsIn(sql: string, values: unknown[] = []): unknown[] {
  return [...sql.matchAll(SETTING)].flatMap(({ groups: { skipped, quoted, position, named } = {} }) =>
    skipped ? [] : [quoted ?? named?.replace(" ", "") ?? values[Number(position) - 1]],
  );
}

/**
 * A local setting ends with a transaction, but outlives a savepoint. Row-level security is switched by such
 * settings, so one nested transaction that bypasses it would bypass it for the rest of the work.
 */
async function rememberSettings(inner: Transaction<unknown>, sql: string, values?: unknown[]): Promise<void> {
  const before = inner.settingsBefore;
  const names = settingsIn(sql, values).map((name) => {
    if (typeof name === "string") return name;
    throw new Error("In a nested transaction, give `set_config` its name as a string or a parameter.");
  });
  const unknown = [...new Set(names)].filter((name) => !before.has(name));
  if (unknown.length === 0) return;

  const columns = unknown.map((_, index) => `current_setting($${index + 1}, true) AS "${index}"`);
  const [row] = await inner.send(`SELECT ${columns.join()}`, unknown);
  unknown.forEach((name, index) => before.set(name, row?.[index]));
}

/** Puts back the settings that a savepoint has changed. */
export async function restoreSettings(inner: Transaction<unknown>): Promise<void> {
  const before = [...inner.settingsBefore];
  const calls = before.map((_, index) => `set_config($${2 * index + 1}, $${2 * index + 2}, true)`);
  if (before.length > 0) await inner.send(`SELECT ${calls.join()}`, before.flat());
}
