import superjson from "superjson";
import { onTestFinished } from "vitest";
import { z } from "zod";
import { prismaStore } from "../../src/idempotency/prisma";
import { idempotent } from "../../src/idempotency/trpc";
import { serveOnLoopback } from "../../src/server/http/loopback";
import { serveTrpc } from "../../src/server/http/trpc-door";
import { guestProcedure, router } from "../../src/server/trpc";
import { orderInput } from "../../src/shop/input";
import { placeOrder } from "../../src/shop/orders/place-order";
import { serveShop } from "../../src/shop/routes";
import { sampleOrder } from "./guest";

/** Holds whoever calls `pass` until `open`, or until the test ends. */
export function gate() {
  let arrive, open;
  const reached = new Promise((resolve) => (arrive = resolve));
  const opened = new Promise((resolve) => (open = resolve));
  onTestFinished(() => open());
  const pass = () => {
    arrive();
    return opened;
  };
  return { reached, open, pass };
}

/** Does `fault` at the first call, and `otherwise` at every later one. */
export function atFirst(fault, otherwise = () => {}) {
  let calls = 0;
  return (...call) => (calls++ === 0 ? fault(...call) : otherwise(...call));
}

async function serveForTest(handler) {
  const requests = [];
  const server = await serveOnLoopback((request) => {
    requests.push(request);
    return handler(request);
  });
  onTestFinished(server.stop);
  return { url: server.url, requests };
}

/**
 * The real shop on the app's database, for one test. Its store is its own, so it shares no in-memory queue.
 * `beforeCommit` runs inside an order's transaction, after its last write.
 */
export function serveInstance(app, { beforeCommit = () => {}, ...replaced } = {}) {
  const { queues } = app.services;
  async function enqueue(db, id) {
    await queues.charge.enqueue(db, id);
    await beforeCommit(db);
  }
  const services = {
    ...app.services,
    keys: prismaStore(app.db),
    queues: { ...queues, charge: { enqueue } },
    ...replaced,
  };
  return serveForTest((request) => serveShop(services, request));
}

/** Any resolver behind the middleware, with any of its options, for one test. Reach it with `run`. */
export function serveResolver(app, resolver, options = {}) {
  const keyed = idempotent({ store: prismaStore(app.db), scope: (ctx) => ctx.guestId, ...options });
  const routes = router({ run: guestProcedure.use(keyed).input(z.any()).mutation(resolver) });
  return serveForTest((request) => serveTrpc("/api/trpc", routes, app.services, request));
}

export const run = (guest, key, input = {}) => guest.post("/api/trpc/run", superjson.serialize(input), key);

/** A resolver that places the sample order. */
export const placeSample = ({ ctx }) => placeOrder(ctx, orderInput.parse(sampleOrder()));

/** What a guest has left in the database. */
export async function rowsOf({ db }, guest) {
  return {
    orders: await db.order.count({ where: { guestId: guest.id } }),
    keys: await db.idempotencyKey.count({ where: { scope: guest.id } }),
  };
}

/** Moves a guest's keys into the past, by the database's clock. */
export function age({ db }, guest, interval) {
  return db.$executeRaw`
    UPDATE "IdempotencyKey" SET "expiresAt" = "expiresAt" - ${interval}::interval WHERE "scope" = ${guest.id}`;
}

export function addExpiredKeys({ db }, scope, count) {
  return db.$executeRaw`
    INSERT INTO "IdempotencyKey" ("scope", "key", "fingerprint", "answer", "expiresAt")
    SELECT ${scope}, 'key-' || n, '', '', 'epoch' FROM generate_series(1, ${count}::int) AS n`;
}

/** A scarce product that no other test buys. */
export async function addProduct({ db }, stock) {
  const where = { id: `test-${crypto.randomUUID()}` };
  await db.product.create({
    data: { ...where, position: 99, name: "Rare print", description: "", priceCents: 100, stock },
  });
  return {
    id: where.id,
    order: (quantity = 1) => sampleOrder({ items: [{ productId: where.id, quantity }] }),
    stock: async () => (await db.product.findUnique({ where })).stock,
    restock: (stock) => db.product.update({ where, data: { stock } }),
  };
}
