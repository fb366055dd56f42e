// One handler, `placeOrder`, behind each way of guarding it.
import { randomUUID } from "node:crypto";
import { Idempotency } from "@node-idempotency/core";
import { RedisStorageAdapter } from "@node-idempotency/storage-adapter-redis";
import { idempotent } from "../../../src/idempotency/trpc";
import { guestProcedure, idempotentProcedure, router } from "../../../src/server/trpc";
import { orderInput } from "../../../src/shop/input";
import { placeOrder } from "../../../src/shop/orders/place-order";
import { shopRouter } from "../../../src/shop/router";
import { slow } from "./slow-key";

const checkout = guestProcedure.input(orderInput);

/** Not the lab's `transact`: that spends a statement on a timeout, which would flatter the middleware. */
const place = ({ ctx, input }) => ctx.db.$transaction((db) => placeOrder({ ...ctx, db }, input));

/** It protects nothing. It shows what two more round trips cost, whatever they carry. */
const floor = checkout.mutation(({ ctx, input }) =>
  ctx.db.$transaction(async (db) => {
    await db.$executeRaw`SELECT ${ctx.guestId}::text`;
    const order = await placeOrder({ ...ctx, db }, input);
    await db.$executeRaw`SELECT ${order.id}::text`;
    return order;
  }),
);

/** A process remembers keys for each store object, so with a new one each time it has never seen the key. */
const elsewhere = guestProcedure
  .use(idempotent({ store: (ctx) => ({ ...ctx.keys }), scope: (ctx) => ctx.guestId }))
  .input(orderInput)
  .mutation(({ ctx, input }) => placeOrder(ctx, input));

/** The statements of src/lab/variants/placeholder.ts. */
const placeholder = checkout.mutation(async (call) => {
  const { db, idempotency } = call.ctx;
  const { key } = idempotency;
  if (!(await db.$executeRaw`INSERT INTO lab.placeholders (key) VALUES (${key}) ON CONFLICT DO NOTHING`)) {
    const [row] = await db.$queryRaw`SELECT answer FROM lab.placeholders WHERE key = ${key}`;
    return row.answer;
  }
  const order = await place(call);
  await db.$executeRaw`UPDATE lab.placeholders SET answer = ${JSON.stringify(order)}::json WHERE key = ${key}`;
  return order;
});

/** `onRequest` before the handler and `onResponse` after it, with the defaults, as the peer's README shows. */
async function withRedis(url) {
  const storage = new RedisStorageAdapter({ url });
  await storage.connect();
  const peer = new Idempotency(storage);
  return checkout.mutation(async (call) => {
    const headers = { "idempotency-key": call.ctx.idempotency.key };
    const request = { method: "POST", path: call.path, headers, body: call.input };
    const stored = await peer.onRequest(request);
    if (stored) return stored.body;
    const order = await place(call);
    await peer.onResponse(request, { body: order });
    return order;
  });
}

/** `redis` maps a contender's name to the address of its Redis server. */
export async function createContenders(redis) {
  const peers = Object.entries(redis).map(async ([name, url]) => [name, await withRedis(url)]);
  return router({
    unprotected: checkout.mutation(place),
    ours: shopRouter.order.create,
    "ours-elsewhere": elsewhere,
    floor,
    placeholder,
    ...Object.fromEntries(await Promise.all(peers)),
    slow,
    // For the measure of memory: a key and an answer of the usual size, without the wait for an order.
    "key-only": idempotentProcedure
      .input(orderInput)
      .mutation(({ input }) => ({ id: randomUUID(), ...input })),
  });
}
