import { randomUUID } from "node:crypto";
import { pathToFileURL } from "node:url";
import { withDeadline } from "../../src/idempotency/core/deadline";
import type { PrismaClient } from "../../src/server/generated/client";
import { insist, plural } from "./failure";
import type { Middleware } from "./router";
import { startShop, type Answer, type Shop, type ShopOptions } from "./shop";

/** What a check has to work with: an empty database, and the file under test. */
export interface Rig {
  db: PrismaClient;
  /** An export of the file, loaded afresh as a new process would load it. */
  load: <T>(name: string) => Promise<T>;
  /** Starts a server, with the file's own middleware unless it is given another. */
  startShop: (options?: Partial<ShopOptions>) => Promise<Shop>;
  /** On a wrong count, fails with that count and `why`: "2 orders for one key…". */
  expectOrders: (count: number, why: string, hint: string) => Promise<void>;
}

/** A step's checks, by what each one promises. */
export type Checks = Record<string, (rig: Rig) => Promise<void>>;

/** Far longer than any check takes on a slow machine. */
const PATIENCE_MS = 30_000;

/** Runs one check against a file. An error in the file's own code is thrown in place of what it led to. */
export async function runOnRig(
  db: PrismaClient,
  file: string,
  check: (rig: Rig) => Promise<unknown>,
): Promise<void> {
  const shops: Shop[] = [];
  const bugs: unknown[] = [];
  const noteBug = (error: unknown): void => void bugs.push(error);

  async function load<T>(name: string): Promise<T> {
    const exported = (await import(`${pathToFileURL(file).href}?${randomUUID()}`)) as Record<string, T>;
    const found = exported[name];
    insist(found !== undefined, `The file does not export \`${name}\`.`, "Keep the names of its exports.");
    return found;
  }

  const rig: Rig = {
    db,
    load,
    async startShop(options) {
      const idempotent = options?.idempotent ?? (await load<Middleware>("idempotent"));
      const shop = await startShop(db, { ...options, idempotent }, noteBug);
      shops.push(shop);
      return shop;
    },
    async expectOrders(count, why, hint) {
      const found = await db.order.count();
      insist(found > 0 || count === 0, "No order was placed.", "A new key must reach the resolver.");
      insist(found === count, `${plural(found, "order")} ${why}`, hint);
    },
  };

  await db.idempotencyKey.deleteMany();
  await db.order.deleteMany();
  // A promise that the file forgot to await would otherwise end the process, and a watch with it.
  process.on("unhandledRejection", noteBug);
  await withDeadline(PATIENCE_MS, async (deadline) => {
    const result = await Promise.race([check(rig), deadline]);
    insist(result !== "late", "An attempt never finished.", "Look for a loop or a promise with no end.");
  }).catch(noteBug);
  await Promise.all(shops.map((shop) => shop.stop()));
  process.off("unhandledRejection", noteBug);
  if (bugs.length > 0) throw bugs[0];
}

export function expectReplay(first: Answer, again: Answer, hint: string): void {
  insist(again.status === 200, `The retry was answered ${again.status}, and not with the order.`, hint);
  insist(
    first.orderId !== undefined && again.orderId === first.orderId,
    "The retry's answer is not the same order as the first answer.",
    hint,
  );
}
