import { setTimeout as sleep } from "node:timers/promises";
import { withDeadline } from "../core/deadline";
import type { Store } from "../core/store";
import { isUnavailable, noFreeConnection } from "./errors";
import { claimKey, findKey, purgeBatch, saveAnswer, type RawClient } from "./statements";

/** The part of a generated Prisma client that the store needs. */
interface Client<Tx> extends RawClient {
  $transaction<T>(work: (tx: Tx) => Promise<T>, options?: { maxWait?: number; timeout?: number }): Promise<T>;
  /** Missing? Add the `IdempotencyKey` model to schema.prisma, then run `prisma migrate dev` and `prisma generate`. */
  idempotencyKey: unknown;
}

/** Options of {@link prismaStore}. */
export interface PrismaStoreOptions {
  /** How long to wait for a free connection before answering 503. Default 5 s: a burst passes, an outage shows. */
  connectMs?: number;
}

/** Small enough that an attempt which reuses an expired key never waits long for the purge. */
const PURGE_BATCH = 1000;
/** Leaves the database to the orders between batches, and still clears thousands of keys a second. */
const PURGE_PAUSE_MS = 100;
/** Room for the claim, the save and the commit, so that the middleware's own limits are met first. */
const SLACK_MS = 2000;

/** Keeps keys in the `IdempotencyKey` model of a Prisma client on PostgreSQL. Make one for each client. */
export function prismaStore<Tx extends RawClient>(
  db: Client<Tx>,
  { connectMs = 5000 }: PrismaStoreOptions = {},
): Store<Tx> {
  if (!db.idempotencyKey) {
    throw new Error(
      "This Prisma client has no IdempotencyKey model. Add it to schema.prisma, then run `prisma migrate dev` and `prisma generate`.",
    );
  }
  return {
    transaction: ({ waitMs, transactionMs }, work) =>
      db.$transaction(work, { maxWait: connectMs, timeout: Math.ceil(waitMs + transactionMs + SLACK_MS) }),
    claim: claimKey,
    save: saveAnswer,
    // Outside a transaction there is no `maxWait`, and by default a pool waits for ever.
    find: (claim) =>
      withDeadline(connectMs, async (deadline) => {
        const row = await Promise.race([findKey(db, claim), deadline]);
        if (row === "late") throw noFreeConnection();
        return row;
      }),
    isUnavailable,
    async purge() {
      for (let total = 0; ;) {
        const deleted = await purgeBatch(db, PURGE_BATCH);
        total += deleted;
        if (deleted < PURGE_BATCH) return total;
        await sleep(PURGE_PAUSE_MS);
      }
    },
  };
}
