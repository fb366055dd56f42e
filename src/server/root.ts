import { dirname } from "node:path";
import { shared } from "./shared";

const { createRequire } = process.getBuiltinModule("node:module");

/**
 * The package's own folder, whether this runs from src/ or, installed, from dist/. The command line finds it
 * first and shares it, since in Next's bundles `import.meta.url` is the path on the machine that built them.
 */
export const ROOT: string = shared("root", () =>
  dirname(createRequire(import.meta.url).resolve("order-once/package.json")),
);
