import { PrismaPg } from "@prisma/adapter-pg";
import type { Pool } from "pg";
import { PrismaClient } from "../../server/generated/client";

/** Only the command line loads Prisma. In Next's bundles it would be a symlink, which `npm pack` drops. */
export function createDb(pool: Pool): PrismaClient {
  const maxWait = pool.options.connectionTimeoutMillis;
  return new PrismaClient({ adapter: new PrismaPg(pool), transactionOptions: { maxWait, timeout: 15_000 } });
}
