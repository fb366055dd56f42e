import type { ReactNode } from "react";
import { readExcerpt, type Quote } from "../explain/excerpt";
import styles from "./evidence.module.css";
import { highlight } from "./highlight";
import "./highlight.css";

/** Lines of the source as it is on disk, with those that decide the outcome marked. */
export async function Source({ quote }: { quote: Quote }): Promise<ReactNode> {
  const excerpt = await readExcerpt(quote);
  const html = splitLines(highlight(excerpt?.code ?? "", "typescript"));
  return (
    <section className={`card ${styles.panel}`} aria-label="The lines that decide it">
      <header>
        <h2>The lines that decide it</h2>
        <code className="muted">{quote.file}</code>
      </header>
      {excerpt ? (
        <div className={styles.source}>
          {excerpt.lines.map(({ number, marked }, index) => (
            <div key={number}>
              <span data-marked={marked}>{number}</span>
              <code dangerouslySetInnerHTML={{ __html: html[index] ?? "" }} />
            </div>
          ))}
        </div>
      ) : (
        <p className="muted">The file has been edited, and these lines are not in it.</p>
      )}
    </section>
  );
}

/** A `<span>` that covers several lines, such as an SQL string's, is closed and reopened at each break. */
function splitLines(html: string): string[] {
  const open: string[] = [];
  return html.split("\n").map((line) => {
    const reopened = open.join("");
    for (const [tag] of line.matchAll(/<\/?span[^>]*>/g)) {
      if (tag === "</span>") open.pop();
      else open.push(tag);
    }
    return reopened + line + "</span>".repeat(open.length);
  });
}
