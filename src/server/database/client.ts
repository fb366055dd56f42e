import { PrismaPg } from "@prisma/adapter-pg";
import type { Pool } from "pg";
import { PrismaClient } from "../generated/client";

export function createDb(pool: Pool): PrismaClient {
  const maxWait = pool.options.connectionTimeoutMillis;
  return new PrismaClient({ adapter: new PrismaPg(pool), transactionOptions: { maxWait, timeout: 15_000 } });
}
