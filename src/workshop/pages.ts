import { basename } from "node:path";
import escapeHtml from "escape-html";
import { renderCode, renderText, sourceHref } from "./render";
import { LIBRARY_FILE, linkedPaths, myFile, read, readTexts, type Text } from "./texts";

/** Where a text has its live checkout. As a comment, it does not show on GitHub or in an editor. */
const LIVE_MARK = "<!-- live checkout -->";

export interface Page {
  href: string;
  title: string;
  html: string;
  /** The live checkout that follows `html`, and the rest of the text. */
  live?: { name: string; file: string; htmlAfter: string };
  contents: Text[];
}

/** A text, or a source file that a text links to. The address picks from those two lists, and is never a path. */
export function findPage(segments: string[]): Page | undefined {
  const href = ["/workshop", ...segments].join("/");
  const contents = readTexts();
  const text = contents.find((text) => text.href === href);
  if (text) {
    const [html = "", htmlAfter] = renderText(text, contents).split(LIVE_MARK);
    const name = basename(href);
    const file = name === "library" ? LIBRARY_FILE : myFile({ name });
    const live = htmlAfter === undefined ? undefined : { name, file, htmlAfter };
    return { href, title: text.title, html, live, contents };
  }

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
