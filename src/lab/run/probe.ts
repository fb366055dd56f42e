import { AsyncLocalStorage } from "node:async_hooks";
import type { Store } from "../../idempotency/prisma";
import type { Db } from "../../server/db";
import type { PrismaClient } from "../../server/generated/client";
import { guestProcedure } from "../../server/trpc";
import type { Queues } from "../../shop/queues";

/** What a variant places its orders through. */
export interface Services {
  db: PrismaClient;
  keys: Store<Db>;
  queues: Queues;
}

/** The services of the attempt that is being served. */
export const attemptServices = new AsyncLocalStorage<Services>();

/** The shop's `guestProcedure`, with the attempt's services in its context. */
export const labProcedure = guestProcedure.use(({ next }) => next({ ctx: attemptServices.getStore()! }));

/** The moments of an attempt at which the lab can watch it, hold it, or make it fail by throwing. */
export interface Probe {
  /** The middleware is about to claim the key. */
  claiming(): void;
  /** Every check has passed, and `placeOrder` is next. */
  working(): Promise<void>;
  /** The order is written, in a transaction that is still open. */
  written(): void;
  committed(): void;
}

/**
 * The services that one attempt is served with. No variant knows of the probe: it wraps them from outside.
 *
 * The middleware queues duplicates in memory for each store object, and this makes a new one. So each attempt
 * behaves as if it had reached a process of its own, and the database alone has to keep them apart.
 */
export function withProbe(services: Services, probe: Probe): Services {
  const { db, keys, queues } = services;

  async function transaction<T>(work: (tx: Db) => Promise<T>): Promise<T> {
    // Held before the transaction opens, since a twin may need the embedded database's one connection.
    await probe.working();
    const result = await db.$transaction(work);
    probe.committed();
    return result;
  }

  let claimed = false;
  return {
    ...services,
    db: new Proxy(db, {
      get: (_, name): unknown => (name === "$transaction" ? transaction : Reflect.get(db, name)),
    }),
    keys: {
      ...keys,
      async transaction(claim, work) {
        probe.claiming();
        const result = await keys.transaction(claim, work);
        if (claimed) probe.committed();
        return result;
      },
      async claim(tx, claim) {
        const row = await keys.claim(tx, claim);
        claimed = row.kind === "claimed";
        if (claimed) await probe.working();
        return row;
      },
    },
    queues: {
      ...queues,
      charge: {
        ...queues.charge,
        // The last thing that `placeOrder` does.
        async enqueue(tx, id) {
          await queues.charge.enqueue(tx, id);
          probe.written();
        },
      },
    },
  };
}
