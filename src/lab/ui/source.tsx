import type { ReactNode } from "react";
import { readExcerpt, type Quote } from "../explain/excerpt";
import styles from "./evidence.module.css";
import { highlight } from "./highlight";
import "./highlight.css";

/** Lines of the source as it is on disk, with those that decide the outcome marked. */
export async function Source({ quote }: { quote: Quote }): Promise<ReactNode> {
  const excerpt = await readExcerpt(quote);
  return (
    <section className={`card ${styles.panel}`} aria-label="The lines that decide it">
      <header>
        <h2>The lines that decide it</h2>
        <code className="muted">{quote.file}</code>
      </header>
      {excerpt ? (
        <div className={styles.source} tabIndex={0} role="group" aria-label="Source">
          <div aria-hidden>
            {excerpt.lines.map(({ number, marked }) => (
              <div key={number} data-marked={marked}>
                {number}
              </div>
            ))}
          </div>
          <code dangerouslySetInnerHTML={{ __html: highlight(excerpt.code, "typescript") }} />
        </div>
      ) : (
        <p className="muted">The file has been edited, and no longer has these lines.</p>
      )}
    </section>
  );
}
