import { PrismaPg } from "@prisma/adapter-pg";
import { PrismaClient } from "../../src/server/generated/client";
import { createPool } from "./connections";

/** Longer than a check may take, so that a slow machine cannot fail a transaction. */
const TRANSACTION_MS = 60_000;

export function createClient(): PrismaClient {
  return new PrismaClient({
    adapter: new PrismaPg(createPool()),
    errorFormat: "minimal",
    transactionOptions: { maxWait: TRANSACTION_MS, timeout: TRANSACTION_MS },
  });
}

/** Every server shares this one, since a new client compiles each of its queries again. */
export const db = createClient();

export async function emptyTables(): Promise<void> {
  await db.$executeRaw`
    WITH keys AS (DELETE FROM "IdempotencyKey"), jobs AS (DELETE FROM "Job") DELETE FROM "Order"`;
}

/** Calls `before` ahead of each raw query of a client, and each query of its models. */
export function watchCalls<Client extends object>(client: Client, before: () => void): Client {
  return new Proxy(client, {
    get(target, name) {
      const value: unknown = Reflect.get(target, name);
      if (typeof name !== "string" || !/^([a-z]|\$\w+Raw)/.test(name) || name === "constructor") return value;
      if (typeof value !== "function") return value instanceof Object ? watchCalls(value, before) : value;
      return (...args: unknown[]): unknown => {
        before();
        return withCallSite(Reflect.apply(value, target, args) as PromiseLike<unknown>);
      };
    },
  });
}

/** A query's error is made after its caller has left the stack, so the caller's trace is put in front of its own. */
function withCallSite(query: PromiseLike<unknown>): PromiseLike<unknown> {
  const { stack } = new Error();
  const start = query.then.bind(query);
  const blame = (error: Error): Promise<never> =>
    Promise.reject(Object.assign(error, { stack: `${stack}\n${error.stack}` }));
  query.then = (...handlers) => start(undefined, blame).then(...handlers);
  return query;
}
