import type { ReactNode } from "react";
import { Live } from "./live";
import styles from "./live.module.css";

/** A production server may be open to a whole room, and has no learner's files to run. */
export function LiveSection({ name, file }: { name: string; file: string }): ReactNode {
  return (
    <section aria-labelledby="live" className={`card ${styles.live}`}>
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
