import { defineConfig } from "vitest/config";

const setupFiles = "tests/support/environment.ts";

export default defineConfig({
  test: {
    projects: [
      { test: { name: "unit", setupFiles, include: ["tests/unit/**/*.test.ts"] } },
      {
        test: {
          name: "integration",
          setupFiles,
          include: [
            "tests/integration/*.test.ts",
            // The embedded database has one connection, so it cannot show two transactions racing.
            ...(process.env.TEST_DATABASE_URL ? ["tests/integration/postgres/*.test.ts"] : []),
          ],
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
