import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";
import "../.config/generate.js";

/** The system's Chromium, since Playwright's own is a download. Set CHROMIUM to use another. */
export const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();

export default defineConfig({
  testMatch: "**/e2e/*.spec.ts",
  outputDir: "../test-results",
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  forbidOnly: true,
  use: { launchOptions: { executablePath }, viewport: { width: 1360, height: 860 } },
});
