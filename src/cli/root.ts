import { createRequire } from "node:module";
import { dirname } from "node:path";

/** The package's own folder, whether this runs from src/ or, installed, from dist/. */
export const ROOT: string = dirname(createRequire(import.meta.url).resolve("order-once/package.json"));
