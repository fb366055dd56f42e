import { defineConfig } from "vitest/config";
import "../../.config/generate.js";

/** Tests that type commands into a fresh clone. */
export default defineConfig({
  test: {
    include: ["tests/clone/*.test.ts"],
    fileParallelism: false,
    reporters: "verbose",
    testTimeout: 900_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 90_000, interval: 200 } },
  },
});
