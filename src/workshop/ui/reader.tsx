import Link from "next/link";
import type { ReactNode } from "react";
import "../../lab/ui/highlight.css";
import type { Page } from "../pages";
import { Live } from "./live";
import liveStyles from "./live.module.css";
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

/** A production server may be open to a whole room, and has no learner's files to run. */
function LiveSection({ name, file }: { name: string; file: string }): ReactNode {
  return (
    <section aria-labelledby="live" className={`card ${liveStyles.live}`}>
      <h2 id="live">{name === "library" ? "The library, live" : "Your code, live"}</h2>
      {process.env.NODE_ENV === "development" ? (
        <Live key={name} name={name} file={file} />
      ) : (
        <p>
          On your own machine, this is a small checkout that runs <code>{file}</code>. In a clone of the
          repository, run <code>npm install</code> and <code>npm run dev</code>, and open{" "}
          <code>localhost:3000/workshop/{name}</code>.
        </p>
      )}
    </section>
  );
}
