import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { marked, type Token } from "marked";
import { ROOT } from "../server/root";

/** One Markdown file. Paths are from the package's root, with forward slashes on every system. */
export interface Text {
  path: string;
  /** Where the browser shows it. */
  href: string;
  title: string;
  markdown: string;
}

export interface Step extends Text {
  number: number;
  /** The name of its folder, such as `2-race`. */
  name: string;
}

/** How the Markdown links to the app, so that its links work in an editor too. */
export const LOCAL_APP = "http://localhost:3000";

/** The learner works on copies that Git ignores, so no edit of theirs reaches the app, its tests or `verify`. */
export const myFile = ({ name }: { name: string }): string => `workshop/mine/${name}.ts`;

/** The checkout on the real library, which the page after the last step runs. */
export const LIBRARY_FILE = "workshop/library/checkout.ts";

export const locate = (path: string): string => join(ROOT, path);

export const read = (path: string): string => readFileSync(locate(path), "utf8");

function readText(path: string, href: string): Text {
  const markdown = read(path);
  return { path, href, markdown, title: /^# (.+)/.exec(markdown)?.[1] ?? path };
}

export function readSteps(): Step[] {
  const names = readdirSync(locate("workshop")).filter((name) => /^\d-/.test(name));
  return names.sort().map((name) => ({
    ...readText(`workshop/${name}/README.md`, `/workshop/${name}`),
    number: parseInt(name),
    name,
  }));
}

/** Every text, in the order of reading. */
export function readTexts(): Text[] {
  return [
    readText("workshop/README.md", "/workshop"),
    ...readSteps(),
    readText("workshop/library/README.md", "/workshop/library"),
    readText("workshop/checklist.md", "/workshop/checklist"),
    readText("workshop/presenter.md", "/workshop/presenter"),
  ];
}

/** Every token of a text, however deeply nested. */
export function tokensOf({ markdown }: Text): Token[] {
  const tokens: Token[] = [];
  void marked.walkTokens(marked.lexer(markdown), (token) => void tokens.push(token));
  return tokens;
}

/** The file that a link or an image points to, unless it is an address. */
export function linkedPath(text: Text, href: string): string | undefined {
  return URL.canParse(href) ? undefined : posix.join(posix.dirname(text.path), href);
}

export function linksOf(text: Text): string[] {
  return tokensOf(text).flatMap((token) =>
    token.type === "link" || token.type === "image" ? (token.href as string) : [],
  );
}

export const linkedPaths = (text: Text): string[] =>
  linksOf(text).flatMap((href) => linkedPath(text, href) ?? []);

/** An excerpt's fence names its language and then its source: "ts src/server/db.ts". */
export function readFence(info: string | undefined): { language: string; source: string | undefined } {
  const [language = "", source] = info?.split(" ") ?? [];
  return { language, source };
}
