import escapeHtml from "escape-html";
import { Marked, Renderer } from "marked";
import { highlight } from "../lab/ui/highlight";
import { linkedPath, LOCAL_APP, read, readFence, type Text } from "./texts";

export const sourceHref = (path: string): string => `/workshop/source/${path}`;

/** Colours the ticks and crosses of a check's report, as the terminal does. */
const markResults = (html: string): string => html.replace(/^([✓✗]).*/gm, '<span data-mark="$1">$&</span>');

export function renderCode(code: string, language: string, source: string | undefined): string {
  const caption = source ? `<figcaption>${escapeHtml(source)}</figcaption>` : "";
  const html = highlight(code, language);
  const body = language === "text" ? `<samp>${markResults(html)}</samp>` : `<code>${html}</code>`;
  return `<figure>${caption}<pre>${body}</pre></figure>`;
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
