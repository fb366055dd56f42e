import { defineConfig } from "vitest/config";
import "../.config/generate.js";

/** Tests that run the production app as real processes. */
export default defineConfig({
  test: {
    include: ["tests/{start,chaos}/*.test.ts"],
    globalSetup: ["tests/support/build.ts", "tests/support/template.ts"],
    fileParallelism: false,
    reporters: "verbose",
    disableConsoleIntercept: true,
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 90_000, interval: 200 } },
  },
});
