import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import ts from "typescript-eslint";

/** Imports run one way: a folder may import those after it, and none before it. */
const LAYERS = ["app", "cli", "workshop", "lab", "demo", "shop", "server", "idempotency"];

const forbid = (files, ...patterns) => ({
  files,
  rules: { "no-restricted-imports": ["error", { patterns }] },
});
const above = (layer) => ({
  regex: `^(\\.\\./)+(${LAYERS.slice(0, LAYERS.indexOf(layer)).join("|")})/`,
  message: `Imports run one way: ${LAYERS.join(" → ")}.`,
});
const next = {
  regex: "^(next|@electric-sql)(/|$)",
  message: "People lift this folder into apps of their own.",
};
const node = { regex: "^node:|^\\.\\./(core|prisma|trpc)(/|$)", message: "This code runs in a browser." };

export default defineConfig(
  globalIgnores([
    "**/.next",
    ".data",
    "dist",
    "src/server/generated",
    "test-results",
    "**/next-env.d.ts",
    "workshop/mine",
  ]),
  js.configs.recommended,
  { languageOptions: { globals: { process: "readonly" } } },
  ts.configs.recommended,
  {
    files: ["src/**/*.{ts,tsx}"],
    extends: [ts.configs.recommendedTypeChecked, reactHooks.configs.flat.recommended],
    languageOptions: { parserOptions: { projectService: true } },
  },
  // An exercise lays out what the learner is about to use.
  { files: ["workshop/*/exercise.ts"], rules: { "@typescript-eslint/no-unused-vars": "off" } },
  LAYERS.slice(1).map((layer) => forbid([`src/${layer}/**`], above(layer))),
  forbid(["src/idempotency/**"], above("idempotency"), next),
  forbid(["src/idempotency/{client,react}/**"], above("idempotency"), next, node),
);
