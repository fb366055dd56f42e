import type { Metadata } from "next";
import type { ReactNode } from "react";
import { REFUSALS } from "../../idempotency";
import styles from "./page.module.css";

export const metadata: Metadata = { title: "Why a request was refused" };

type Reason = keyof typeof REFUSALS;

const CAUSES: Record<Reason, string> = {
  "key-missing": "The request had no key, so the server could not tell a retry from a new order.",
  "key-invalid": "The key was too long, or held a character that a header cannot carry.",
  "key-reused": "The key holds the answer to another request, which would be the wrong answer to this one.",
  "in-progress": "An earlier attempt holds the key, and did not finish while this one waited.",
  "ambiguous-batch": "Several tRPC calls arrived in one request, which has only one key.",
  "unsupported-input":
    "The server compares a retry's input with the first attempt's, and could not read this one.",
  unavailable: "The server could not reach its keys. An earlier attempt may still have gone through.",
  cancelled:
    "A request with Idempotency-Cancel: true reached the key first. This answer is stored, and final.",
};

/** The `Link` header of each refusal points at its section here. */
export default function Page(): ReactNode {
  return (
    <article className={styles.page}>
      <h1>Why a request was refused</h1>
      <p>
        Placing or paying for an order takes an <code>Idempotency-Key</code> header: a new random value for
        each order, and the same one for each retry. The shop does the work once, and repeats its answer for
        24 hours.
      </p>
      {(Object.keys(CAUSES) as Reason[]).map((reason) => (
        <section key={reason} id={reason} className="card">
          <h2>
            {REFUSALS[reason].status} <code>{reason}</code>
          </h2>
          <p className="muted">{CAUSES[reason]}</p>
          <p>{REFUSALS[reason].message}</p>
        </section>
      ))}
    </article>
  );
}
