import { basename } from "node:path";
import escapeHtml from "escape-html";
import { renderCode, renderText, sourceHref } from "./render";
import { linkedPaths, read, readTexts, type Text } from "./texts";

export interface Page {
  href: string;
  title: string;
  html: string;
  contents: Text[];
}

/** A text, or a source file that a text links to. The address picks from those two lists, and is never a path. */
export function findPage(segments: string[]): Page | undefined {
  const href = ["/workshop", ...segments].join("/");
  const contents = readTexts();
  const text = contents.find((text) => text.href === href);
  if (text) return { href, title: text.title, html: renderText(text, contents), contents };

  const path = contents
    .flatMap(linkedPaths)
    .find((path) => path.endsWith(".ts") && sourceHref(path) === href);
  if (!path) return undefined;
  const title = basename(path);
  return {
    href,
    title,
    html: `<h1>${escapeHtml(title)}</h1>${renderCode(read(path), "ts", path)}`,
    contents,
  };
}
