import { defineConfig } from "prisma/config";

export default defineConfig({
  schema: "../prisma/schema.prisma",
  migrations: { path: "../prisma/migrations" },
  // Only `prisma migrate` needs it, and that needs a PostgreSQL server.
  datasource: { url: process.env.DATABASE_URL },
});
