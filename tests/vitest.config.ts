import { defineConfig } from "vitest/config";
import "../.config/generate.js";

const setupFiles = "tests/support/environment.ts";

/** The embedded database has one connection, so it cannot show two transactions racing. */
const onServer = process.env.TEST_DATABASE_URL ? ["tests/{integration,library}/postgres/*.test.ts"] : [];

export default defineConfig({
  test: {
    projects: [
      { test: { name: "unit", setupFiles, include: ["tests/unit/**/*.test.ts"], testTimeout: 30_000 } },
      {
        test: {
          name: "integration",
          setupFiles,
          include: ["tests/{integration,library}/*.test.ts", ...onServer],
          testTimeout: 60_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 20_000 } },
        },
      },
    ],
    // Each embedded database takes up to 900 MB.
    maxWorkers: 2,
  },
});
