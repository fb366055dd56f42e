import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { ROOT } from "../../server/root";

/** Lines of a source file, named by what they contain so that they survive edits around them. */
export interface Quote {
  file: string;
  from: string;
  to: string;
  /** The lines among them that decide the outcome. */
  marks: string[];
}

export interface Excerpt {
  code: string;
  lines: { number: number; marked: boolean }[];
}

/** Reads the file as it is now. Returns `undefined` if an edit has taken any of the named lines away. */
export async function readExcerpt({ file, from, to, marks }: Quote): Promise<Excerpt | undefined> {
  const source = (await readFile(join(ROOT, file), "utf8")).split("\n");
  const first = source.findIndex((line) => line.includes(from));
  const last = source.findIndex((line, index) => index >= first && line.includes(to));
  if (first < 0 || last < 0) return undefined;

  const lines = source.slice(first, last + 1);
  if (!marks.every((mark) => lines.some((line) => line.includes(mark)))) return undefined;
  const indent = Math.min(...lines.filter(Boolean).map((line) => line.search(/\S/)));
  return {
    code: lines.map((line) => line.slice(indent)).join("\n"),
    lines: lines.map((line, index) => ({
      number: first + index + 1,
      marked: marks.some((mark) => line.includes(mark)),
    })),
  };
}
