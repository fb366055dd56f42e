import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { ROOT } from "../../src/server/root";

/** Runs the block of docs/browser.md that opens with `// name`, with these variables in scope. Gives its exports. */
export async function runRecipe(name, variables) {
  const page = readFileSync(join(ROOT, "docs/browser.md"), "utf8");
  const code = page.split(`// ${name}\n`)[1].split("```")[0];
  const { outputFiles } = buildSync({
    stdin: { contents: code, loader: "ts", resolveDir: ROOT },
    alias: { "@order-once/idempotency/client": "./src/idempotency/client/index.ts" },
    banner: { js: `const { ${Object.keys(variables).join()} } = globalThis.recipeVariables;` },
    bundle: true,
    format: "esm",
    write: false,
  });
  globalThis.recipeVariables = variables;
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`);
}
