import { defineConfig } from "vitest/config";
import "../../.config/generate.js";

/** Every adapter on every store, in real processes. It starts a PostgreSQL server of its own. */
export default defineConfig({
  test: {
    include: ["tests/contract/*.test.ts"],
    fileParallelism: false,
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 10 } },
  },
});
