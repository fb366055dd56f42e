import { readFile } from "node:fs/promises";
import { SourceMap, type SourceMapPayload } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build, type BuildFailure, type Plugin } from "esbuild";
import { Failure } from "./failure";
import type { Source } from "./protocol";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Each load of a file gets its own copy of these, as each process would. */
export const OWN_GLOBALS = [
  "globalThis",
  "global",
  "setTimeout",
  "setInterval",
  "clearTimeout",
  "clearInterval",
] as const;

let compilations = 0;

export interface Compiled {
  /** A module that expects a constant `ownGlobals` to be declared at the start of its first line. */
  code: string;
  /** The innermost line of the learner's own code in a stack trace. */
  locate: (stack: string | undefined) => { place: string; line: string } | undefined;
}

const SHARED = /\/workshop\/(kit(\.\w+)?|harness\/[\w.-]+)$|\/src\/(server\/generated|idempotency)(\/|$)/;

/** Packages, the kit, the library and Prisma's client are loaded once. The learner's other files are bundled. */
const sharedModules: Plugin = {
  name: "shared modules",
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ path, resolveDir }) => {
      const isPackage = !path.startsWith(".");
      const specifier = isPackage ? path : pathToFileURL(join(resolveDir, path)).href;
      if (!isPackage && !SHARED.test(specifier)) return;
      try {
        return { path: import.meta.resolve(specifier), external: true };
      } catch {
        return { errors: [{ text: `Could not find "${path}"` }] };
      }
    });
  },
};

/** Strips the types without checking them. A syntax error is thrown as a Failure, with its line. */
export async function compile({ file, text }: Source): Promise<Compiled> {
  // Its name in stack traces. A solution that runs beside the learner's file must have another.
  const script = `compiled-${++compilations}`;
  const contents = text ?? (await readFile(join(ROOT, file), "utf8"));
  const { outputFiles } = await build({
    stdin: { contents, sourcefile: join(ROOT, file), resolveDir: dirname(join(ROOT, file)), loader: "ts" },
    absWorkingDir: ROOT,
    outfile: script,
    write: false,
    bundle: true,
    format: "esm",
    platform: "node",
    target: "node20",
    sourcemap: "external",
    tsconfigRaw: {},
    logLevel: "silent",
    banner: { js: "//" },
    define: Object.fromEntries(OWN_GLOBALS.map((name) => [name, `ownGlobals.${name}`])),
    plugins: [sharedModules],
  }).catch(({ errors: [error] }: BuildFailure) => {
    const { file: where = file, line = 1, column = 0, lineText = "" } = error?.location ?? {};
    throw new Failure(`${where}:${line}:${column}: ERROR: ${error?.text}\n${line} | ${lineText.trim()}`);
  });

  const output = (isMap: boolean): string =>
    outputFiles.find(({ path }) => path.endsWith(".map") === isMap)!.text;
  const payload = JSON.parse(output(true)) as SourceMapPayload;
  const map = new SourceMap(payload);
  return {
    code: `${output(false)}\n//# sourceURL=${script}`,
    locate(stack = "") {
      const [, row, column] = new RegExp(`${script}:(\\d+):(\\d+)`).exec(stack) ?? [];
      const entry = row ? map.findEntry(Number(row) - 1, Number(column) - 1) : {};
      if (!("originalSource" in entry)) return undefined;
      const { originalSource, originalLine } = entry as { originalSource: string; originalLine: number };
      const source = payload.sourcesContent[payload.sources.indexOf(originalSource)];
      const number = originalLine + 1;
      return {
        place: `${originalSource}:${number}`,
        line: `${number} | ${source?.split("\n")[originalLine]?.trim()}`,
      };
    },
  };
}
