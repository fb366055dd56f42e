import { defineConfig } from "vitest/config";
import "../../.config/generate.js";

/** Server actions in Chromium, in one small app that is built three times. It needs the npm registry. */
export default defineConfig({
  test: {
    include: ["tests/forms/*.test.ts"],
    reporters: "verbose",
    testTimeout: 120_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 20_000 } },
  },
});
