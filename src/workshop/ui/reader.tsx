import Link from "next/link";
import type { ReactNode } from "react";
import "../../lab/ui/highlight.css";
import type { Page } from "../pages";
import { LiveSection } from "./live-section";
import prose from "./prose.module.css";
import styles from "./reader.module.css";

export function Reader({ page: { href, html, live, contents } }: { page: Page }): ReactNode {
  const place = contents.findIndex((text) => text.href === href);
  const [previous, next] = place < 0 ? [] : [contents[place - 1], contents[place + 1]];
  return (
    <div className={styles.reader}>
      <div>
        <article>
          <div className={prose.prose} dangerouslySetInnerHTML={{ __html: html }} />
          {live && (
            <>
              <LiveSection name={live.name} file={live.file} />
              <div className={prose.prose} dangerouslySetInnerHTML={{ __html: live.htmlAfter }} />
            </>
          )}
        </article>
        <div className={styles.turn}>
          {previous && (
            <Link href={previous.href} prefetch={false} rel="prev" className="button">
              Back: {previous.title}
            </Link>
          )}
          {next && (
            <Link href={next.href} prefetch={false} rel="next" className="button primary">
              Next: {next.title}
            </Link>
          )}
        </div>
      </div>
      <nav aria-label="Workshop" className={styles.contents}>
        {contents.map((text) => (
          <Link
            key={text.href}
            href={text.href}
            prefetch={false}
            aria-current={text.href === href ? "page" : undefined}
          >
            {text.title}
          </Link>
        ))}
      </nav>
    </div>
  );
}
