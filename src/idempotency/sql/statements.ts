/** The SQL of every store. It is raw, because no ORM can bound a wait or read the database's clock. */
import { hasCode } from "../core/errors";
import type { Claim, ClaimResult, Finished } from "../core/store";
import type { Row } from "../core/transaction";

/** Sends SQL through a client or a transaction. */
export interface Sender {
  rows(sql: string, values: unknown[]): Promise<Row[]>;
  /** Returns how many rows it changed. */
  count(sql: string, values: unknown[]): Promise<number>;
}

/** `table` is the quoted name of the key table. */
export type Sql = Sender & { table: string };

/** A key's row, for someone who is looking into what happened. */
export interface KeyRecord extends Finished {
  scope: string;
  key: string;
  createdAt: Date;
  expiresAt: Date;
}

const LOCK_NOT_AVAILABLE = /^55P03$/;
const UNDEFINED_TABLE_OR_SCHEMA = /^(42P01|3F000)$/;

/** Lets a live holder roll back first. If eviction raced that, its dying connection would rejoin the pool. */
const EVICTION_GRACE_MS = 1000;

/** PostgreSQL reads a timeout of 0 as "never". */
const timeout = (ms: number): string => String(Math.max(1, Math.ceil(ms)));

/** A new key costs the first statement alone. The unique index decides every race. */
export async function claimKey(sql: Sql, claim: Claim): Promise<ClaimResult> {
  try {
    while (!(await insertKey(sql, claim))) {
      // A statement of its own, since the holder may have committed after the insert took its snapshot.
      const row = await findKey(sql, claim);
      if (row) return { kind: "finished", ...row };
      await deleteIfExpired(sql, claim);
    }
    return { kind: "claimed" };
  } catch (error) {
    if (hasCode(error, LOCK_NOT_AVAILABLE)) return { kind: "held" };
    if (!hasCode(error, UNDEFINED_TABLE_OR_SCHEMA)) throw error;
    throw new Error(
      `The ${sql.table} table is missing. Run \`prisma migrate dev\`, or your own migrations. ` +
        "If it has another name or lies outside `public`, give the store the options `table` and `schema`.",
      { cause: error },
    );
  }
}

/**
 * The same statement sets the timeouts, to spare a round trip. They last until the transaction ends.
 * `lock_timeout` bounds the wait for the key, and is raised for the work once the key is ours.
 * The other two let the database evict a holder that has frozen or been cut off.
 * PGlite, which is built with Emscripten, hangs for good once the idle timeout fires, so there it is left off.
 */
function insertKey(sql: Sql, claim: Claim): Promise<number> {
  const { scope, key, fingerprint, retentionMs, waitMs, transactionMs } = claim;
  const limits = [waitMs, transactionMs + EVICTION_GRACE_MS, transactionMs].map(timeout);
  return sql.count(
    `INSERT INTO ${sql.table} ("scope", "key", "fingerprint", "expiresAt")
     SELECT $1, $2, $3, now() + $4::float8 * interval '1 millisecond'
     FROM (SELECT set_config('lock_timeout', $5, true),
                  set_config('idle_in_transaction_session_timeout',
                    CASE WHEN version() LIKE '%emscripten%' THEN '0' ELSE $6 END, true)) AS limits
     ON CONFLICT ("scope", "key") DO NOTHING
     RETURNING set_config('lock_timeout', $7, true), set_config('statement_timeout', $7, true)`,
    [scope, key, fingerprint, retentionMs, ...limits],
  );
}

/** A committed row always has its answer: the claim and the save share a transaction. */
export async function findKey(sql: Sql, { scope, key }: Claim): Promise<Finished | undefined> {
  const [row] = await sql.rows(
    `SELECT "fingerprint", "answer" FROM ${sql.table} WHERE "scope" = $1 AND "key" = $2 AND "expiresAt" > now()`,
    [scope, key],
  );
  return row as unknown as Finished | undefined;
}

/** Of two attempts that get here, the second waits for the first, and then finds nothing expired to delete. */
function deleteIfExpired(sql: Sql, { scope, key }: Claim): Promise<number> {
  return sql.count(`DELETE FROM ${sql.table} WHERE "scope" = $1 AND "key" = $2 AND "expiresAt" <= now()`, [
    scope,
    key,
  ]);
}

export async function saveAnswer(sql: Sql, claim: Claim, answer: string): Promise<void> {
  const values = [claim.scope, claim.key, answer];
  // A serializable UPDATE counts as a read of its neighbours, so attempts with unrelated keys would conflict.
  const upsert = `INSERT INTO ${sql.table} ("scope", "key", "answer", "fingerprint", "expiresAt")
    VALUES ($1, $2, $3, '', now()) ON CONFLICT ("scope", "key") DO UPDATE SET "answer" = $3 RETURNING "fingerprint"`;
  const saved =
    claim.isolationLevel === "Serializable"
      ? (await sql.rows(upsert, values))[0]?.fingerprint
      : await sql.count(`UPDATE ${sql.table} SET "answer" = $3 WHERE "scope" = $1 AND "key" = $2`, values);
  if (saved) return;
  throw new Error(
    "The key's row has gone: the work deleted it, or changed `search_path` and the store has no `schema`.",
  );
}

/** SKIP LOCKED passes over rows that another process is purging or an attempt is taking over. */
export function purgeBatch(sql: Sql, limit: number): Promise<number> {
  return sql.count(
    `DELETE FROM ${sql.table} WHERE ctid = ANY (ARRAY (
       SELECT ctid FROM ${sql.table} WHERE "expiresAt" <= now()
       ORDER BY "expiresAt" LIMIT $1 FOR UPDATE SKIP LOCKED))`,
    [limit],
  );
}

/** The times travel as JSON text, which every client reads alike in any time zone. */
export async function lookUpKey(sql: Sql, key: string, scope?: string): Promise<KeyRecord[]> {
  const rows = await sql.rows(
    `SELECT to_json(k)::text AS "row" FROM ${sql.table} AS k
     WHERE "key" = $1 AND ($2::text IS NULL OR "scope" = $2) ORDER BY "createdAt"`,
    [key, scope ?? null],
  );
  const revive = (name: string, value: string): unknown => (name.endsWith("At") ? new Date(value) : value);
  return rows.map(({ row }) => JSON.parse(String(row), revive) as KeyRecord);
}
