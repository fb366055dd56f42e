"use client";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import styles from "./list.module.css";
import { useSession } from "./session";

/** A receipt follows its payment by a moment, so one may arrive while the page is open. */
const POLL_MS = 2000;

export function Inbox(): ReactNode {
  const { client } = useSession();
  const { data: receipts, isError } = useQuery({
    queryKey: ["receipts"],
    queryFn: () => client.receipt.list.query(),
    refetchInterval: POLL_MS,
  });

  return (
    <section className={styles.section}>
      <h1>Inbox</h1>
      <p className="muted">Each paid order sends one receipt. Your newest ones are here.</p>
      {isError && <p>We cannot read your receipts just now.</p>}
      {receipts?.length === 0 && <p>None yet. Place an order, and its receipt arrives here.</p>}
      <ul className={styles.cards}>
        {receipts?.map(({ messageId, subject, text, sentAt }) => (
          <li key={messageId} className="card">
            <h2>{subject}</h2>
            <p className="muted">{sentAt.toLocaleString()}</p>
            <p className={styles.letter}>{text}</p>
          </li>
        ))}
      </ul>
    </section>
  );
}
