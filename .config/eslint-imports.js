// An ESLint rule that keeps imports running one way. It counts `import type` and `import()` too: a reader has to
// follow those as well, and a folder cannot be deleted while anything names it.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import ts from "typescript";

const ROOT = join(import.meta.dirname, "..");
const nameOf = (file) => relative(ROOT, file).replaceAll("\\", "/");

/** The project's own files that a source text imports, with the position of each import. */
function importsIn(file, text) {
  return ts.preProcessFile(text).importedFiles.flatMap(({ fileName, pos }) => {
    const base = join(dirname(file), fileName);
    const target = [".ts", ".tsx", "/index.ts"].map((ending) => join(base + ending)).find(existsSync);
    return fileName.startsWith(".") && target && !target.includes("generated") ? [{ target, pos }] : [];
  });
}

const parsed = new Map();
function importsOf(file) {
  const text = readFileSync(file, "utf8");
  if (parsed.get(file)?.text !== text) parsed.set(file, { text, imports: importsIn(file, text) });
  return parsed.get(file).imports;
}

/** A chain of imports from one file to another, if there is one. */
function chain(from, to, seen) {
  if (from === to) return [to];
  if (seen.has(from)) return;
  seen.add(from);
  for (const { target } of importsOf(from)) {
    const rest = chain(target, to, seen);
    if (rest) return [from, ...rest];
  }
}

/** Refuses circles, and any import for which `forbids(from, to)` gives a reason. */
export const oneWay = (forbids) => ({
  create: (context) => ({
    Program() {
      const { filename, sourceCode } = context;
      const seen = new Set();
      for (const { target, pos } of importsIn(filename, sourceCode.text)) {
        const circle = chain(target, filename, seen)?.map(nameOf);
        const message =
          forbids(nameOf(filename), nameOf(target)) ?? (circle && `An import circle: ${circle.join(" → ")}.`);
        if (message) context.report({ loc: sourceCode.getLocFromIndex(pos), message });
      }
    },
  }),
});
