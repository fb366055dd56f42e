import type { Claim, ClaimResult } from "../core/store";
import { sqlState } from "./errors";

/** Raw SQL, because the model API can neither bound a wait nor take over an expired row in one step. */
export interface RawClient {
  $queryRaw(sql: TemplateStringsArray, ...values: unknown[]): PromiseLike<unknown>;
  $executeRaw(sql: TemplateStringsArray, ...values: unknown[]): PromiseLike<number>;
}

const LOCK_NOT_AVAILABLE = "55P03";
const UNDEFINED_TABLE = "42P01";

/** Lets a live holder roll back first. If eviction raced that, its dying connection would rejoin the pool. */
const EVICTION_GRACE_MS = 1000;

/** PostgreSQL reads a timeout of 0 as "never". */
const timeout = (ms: number): string => String(Math.max(1, Math.ceil(ms)));

/**
 * One round trip that returns the finished row if there is one, and otherwise claims the key.
 *
 * The SELECT only spares a replay from taking a lock; the unique index decides every race. The timeouts last
 * until the transaction ends: `lock_timeout` bounds the wait for the key and is then raised for the resolver,
 * and the other two let the database evict a holder that has frozen or been cut off.
 * PGlite, which is built with Emscripten, hangs for good once the idle timeout fires, so there it is left off.
 */
export async function claimKey(tx: RawClient, claim: Claim): Promise<ClaimResult> {
  const { scope, key, fingerprint, retentionMs } = claim;
  const wait = timeout(claim.waitMs);
  const hold = timeout(claim.transactionMs);
  const evict = timeout(claim.transactionMs + EVICTION_GRACE_MS);
  try {
    const [row] = (await tx.$queryRaw`
      WITH finished AS (
        SELECT "fingerprint", "answer" FROM "IdempotencyKey"
        WHERE "scope" = ${scope} AND "key" = ${key} AND "expiresAt" > now()
      ), claimed AS (
        INSERT INTO "IdempotencyKey" AS existing ("scope", "key", "fingerprint", "expiresAt")
        SELECT ${scope}, ${key}, ${fingerprint}, now() + ${retentionMs}::float8 * interval '1 millisecond'
        FROM set_config('lock_timeout', ${wait}, true) AS wait,
             set_config('statement_timeout', ${hold}, true) AS busy,
             set_config('idle_in_transaction_session_timeout',
               CASE WHEN version() LIKE '%emscripten%' THEN '0' ELSE ${evict} END, true) AS idle
        WHERE NOT EXISTS (SELECT FROM finished)
        ON CONFLICT ("scope", "key") DO UPDATE
          SET "fingerprint" = excluded."fingerprint", "answer" = NULL,
              "createdAt" = now(), "expiresAt" = excluded."expiresAt"
          WHERE existing."expiresAt" <= now()
        RETURNING "fingerprint", "answer", set_config('lock_timeout', ${hold}, true)
      )
      SELECT true AS "claimed", "fingerprint", "answer" FROM claimed
      UNION ALL SELECT false, "fingerprint", "answer" FROM finished`) as Row[];

    // The holder committed while we waited, after this statement took its snapshot. The next one sees the row.
    if (!row) return await claimKey(tx, claim);
    if (row.claimed) return { kind: "claimed" };
    return { kind: "finished", fingerprint: row.fingerprint, answer: row.answer };
  } catch (error) {
    if (sqlState(error) === LOCK_NOT_AVAILABLE) return { kind: "held" };
    if (sqlState(error) !== UNDEFINED_TABLE) throw error;
    throw new Error("The IdempotencyKey table is missing. Run `prisma migrate dev`.", { cause: error });
  }
}

/** A committed row always has its answer: the claim and the save share a transaction. */
type Row = { claimed: true } | { claimed: false; fingerprint: string; answer: string };

export async function saveAnswer(tx: RawClient, { scope, key }: Claim, answer: string): Promise<void> {
  await tx.$executeRaw`UPDATE "IdempotencyKey" SET "answer" = ${answer} WHERE "scope" = ${scope} AND "key" = ${key}`;
}

/** SKIP LOCKED passes over rows that another process is purging or an attempt is taking over. */
export function purgeBatch(db: RawClient, limit: number): PromiseLike<number> {
  return db.$executeRaw`
    DELETE FROM "IdempotencyKey" WHERE ctid = ANY (ARRAY (
      SELECT ctid FROM "IdempotencyKey" WHERE "expiresAt" <= now()
      ORDER BY "expiresAt" LIMIT ${limit} FOR UPDATE SKIP LOCKED))`;
}
