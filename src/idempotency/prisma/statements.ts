import type { Claim, ClaimResult, Finished } from "../core/store";
import { sqlState } from "./errors";

/** Raw SQL, because the model API can neither bound a wait nor read the database's clock. */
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

/** A new key costs the first statement alone. The unique index decides every race. */
export async function claimKey(tx: RawClient, claim: Claim): Promise<ClaimResult> {
  try {
    while (!(await insertKey(tx, claim))) {
      // A statement of its own, since the holder may have committed after the insert took its snapshot.
      const row = await findKey(tx, claim);
      if (row) return { kind: "finished", ...row };
      await deleteIfExpired(tx, claim);
    }
    return { kind: "claimed" };
  } catch (error) {
    if (sqlState(error) === LOCK_NOT_AVAILABLE) return { kind: "held" };
    if (sqlState(error) !== UNDEFINED_TABLE) throw error;
    throw new Error("The IdempotencyKey table is missing. Run `prisma migrate dev`.", { cause: error });
  }
}

/**
 * The timeouts ride along, to spare a round trip, and last until the transaction ends.
 * `lock_timeout` bounds the wait for the key, and is raised for the resolver once the key is ours.
 * The other two let the database evict a holder that has frozen or been cut off.
 * PGlite, which is built with Emscripten, hangs for good once the idle timeout fires, so there it is left off.
 */
function insertKey(tx: RawClient, claim: Claim): PromiseLike<number> {
  const { scope, key, fingerprint, retentionMs } = claim;
  const wait = timeout(claim.waitMs);
  const hold = timeout(claim.transactionMs);
  const evict = timeout(claim.transactionMs + EVICTION_GRACE_MS);
  return tx.$executeRaw`
    INSERT INTO "IdempotencyKey" ("scope", "key", "fingerprint", "expiresAt")
    SELECT ${scope}, ${key}, ${fingerprint}, now() + ${retentionMs}::float8 * interval '1 millisecond'
    FROM (SELECT set_config('lock_timeout', ${wait}, true),
                 set_config('idle_in_transaction_session_timeout',
                   CASE WHEN version() LIKE '%emscripten%' THEN '0' ELSE ${evict} END, true)) AS limits
    ON CONFLICT ("scope", "key") DO NOTHING
    RETURNING set_config('lock_timeout', ${hold}, true), set_config('statement_timeout', ${hold}, true)`;
}

/** A committed row always has its answer: the claim and the save share a transaction. */
export async function findKey(db: RawClient, { scope, key }: Claim): Promise<Finished | undefined> {
  const [row] = (await db.$queryRaw`
    SELECT "fingerprint", "answer" FROM "IdempotencyKey"
    WHERE "scope" = ${scope} AND "key" = ${key} AND "expiresAt" > now()`) as Finished[];
  return row;
}

/** Of two attempts that get here, the second waits for the first, and then finds nothing expired to delete. */
function deleteIfExpired(tx: RawClient, { scope, key }: Claim): PromiseLike<number> {
  return tx.$executeRaw`
    DELETE FROM "IdempotencyKey"
    WHERE "scope" = ${scope} AND "key" = ${key} AND "expiresAt" <= now()`;
}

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
