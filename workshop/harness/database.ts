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
