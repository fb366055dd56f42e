import escapeHtml from "escape-html";
import { Marked, Renderer } from "marked";
import { highlight } from "../lab/ui/highlight";
import { linkedPath, read, readFence, type Text } from "./texts";

/** How the Markdown links to the app, so that its links work in an editor too. */
const LOCAL_APP = "http://localhost:3000";

export const sourceHref = (path: string): string => `/workshop/source/${path}`;

/** Focusable, since a keyboard must be able to scroll it. */
export function renderCode(code: string, language: string, source: string | undefined): string {
  const caption = source ? `<figcaption>${escapeHtml(source)}</figcaption>` : "";
  return `<figure>${caption}<pre tabindex="0"><code>${highlight(code, language)}</code></pre></figure>`;
}

/** The Markdown ships with the package, so the HTML in it is trusted. */
export function renderText(text: Text, texts: Text[]): string {
  function browserHref(href: string): string {
    const path = linkedPath(text, href);
    if (!path) return href.replace(LOCAL_APP, "");
    return texts.find((other) => other.path === path)?.href ?? sourceHref(path);
  }

  return new Marked({
    walkTokens(token) {
      if (token.type === "link") token.href = browserHref(token.href as string);
      if (token.type !== "image") return;
      const svg = read(linkedPath(text, token.href as string) ?? "");
      token.href = `data:image/svg+xml;base64,${Buffer.from(svg).toString("base64")}`;
    },
    renderer: {
      code({ text: code, lang }) {
        const { language, source } = readFence(lang);
        return renderCode(code, language, source);
      },
      table(token) {
        return `<figure tabindex="0">${Renderer.prototype.table.call(this, token)}</figure>`;
      },
    },
  }).parse(text.markdown, { async: false });
}
