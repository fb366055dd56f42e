import type { Pool } from "pg";
import { createPool } from "./database/pool";
import { env } from "./env";
import { shared } from "./shared";

/** In a file of its own, so that src/proxy.ts can use it without bundling Prisma. */
export const pool: Pool = shared("pool", () => createPool(env.DATABASE_URL));
