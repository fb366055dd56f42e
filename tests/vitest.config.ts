import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";
import "../.config/generate.js";

const setupFiles = "tests/support/environment.ts";

const withDatabase = (name, folders) => ({
  test: {
    name,
    setupFiles,
    globalSetup: "tests/support/template.ts",
    // V8 would spend longer optimising the embedded database's WebAssembly than a test file spends running it.
    execArgv: ["--liftoff-only"],
    // The embedded database has one connection, so it cannot show two transactions racing.
    include: [
      `tests/${folders}/*.test.ts`,
      ...(process.env.TEST_DATABASE_URL ? [`tests/${folders}/postgres/*.test.ts`] : []),
    ],
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 20_000 } },
  },
});

/** The lab's and the workshop's files take the longest. Started last, one of them would run on alone. */
class SlowestFirst extends BaseSequencer {
  async sort(files) {
    const isSlow = ({ moduleId }) => Number(moduleId.includes("/tests/learn/"));
    return (await super.sort(files)).sort((a, b) => isSlow(b) - isSlow(a));
  }
}

export default defineConfig({
  test: {
    projects: [
      { test: { name: "unit", setupFiles, include: ["tests/unit/**/*.test.ts"], testTimeout: 30_000 } },
      withDatabase("integration", "{integration,library}"),
      withDatabase("learn", "learn"),
    ],
    // Tests often wait for a job or a timeout, so this is more than two cores' worth. Each takes about 500 MB.
    maxWorkers: 3,
    sequence: { sequencer: SlowestFirst },
  },
});
