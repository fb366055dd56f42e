import { defineConfig } from "vitest/config";
import "../../.config/generate.js";

/** Tests that pack the project and install it elsewhere. They need the npm registry. */
export default defineConfig({
  test: {
    include: ["tests/package/*.test.ts"],
    globalSetup: "tests/package/pack.ts",
    fileParallelism: false,
    reporters: "verbose",
    testTimeout: 900_000,
    hookTimeout: 900_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
