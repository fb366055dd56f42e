import Link from "next/link";
import type { ReactNode } from "react";
import { useCheckout } from "../../shop/ui/checkout";
import { AttemptList } from "./attempt-list";
import styles from "./panel.module.css";
import { useTally } from "./use-tally";
import { isDuplicate, type Tapped, type Wiretap } from "./wiretap";

export function Panel({ startOver, ...tapped }: Tapped & Pick<Wiretap, "startOver">): ReactNode {
  const { protection, attempts, after } = tapped;
  const { reset, ready } = useCheckout();
  const tally = useTally(tapped);

  function toggle(): void {
    // The unprotected route knows no keys, so a settled submission must not be sent to the other side.
    reset();
    startOver({ protection: !protection, after: tally?.newest ?? after });
  }

  const duplicated = attempts.some((attempt) => isDuplicate(attempt, attempts));
  const tone = duplicated ? "bad" : tally?.orders ? "good" : "none";

  return (
    <section className={`card ${styles.panel}`} aria-labelledby="panel-title">
      <div className={styles.top}>
        <h2 id="panel-title">What happened</h2>
        <label className={styles.switch} data-tone={protection ? "good" : "bad"}>
          <span>
            Protection <b aria-hidden>{protection ? "on" : "off"}</b>
          </span>
          <input type="checkbox" role="switch" checked={protection} disabled={!ready} onChange={toggle} />
        </label>
      </div>

      <div className={styles.counts} role="status" aria-label="Counts" data-tone={tone}>
        <div className={styles.headline}>
          <Count of="attempt" value={attempts.length} />
          <span aria-hidden>→</span>
          <Count of="order" value={tally?.orders} />
        </div>
        <Count of="charge" value={tally?.charges} />
        <Count of="receipt" value={tally?.receipts} />
      </div>

      <AttemptList attempts={attempts} />
      <p>{moral(tapped, duplicated)}</p>
      <p className={styles.sources}>
        Attempts are read off the wire, orders from the database, charges from{" "}
        {tally?.chargesFrom === "shop" ? "the shop's payments" : "the provider's ledger"} and receipts from
        the inbox.{" "}
        <Link href="/lab" prefetch={false}>
          Try harder failures in the lab.
        </Link>
      </p>
    </section>
  );
}

function moral({ protection, attempts }: Tapped, duplicated: boolean): string {
  if (duplicated) return "Nothing checked the key, so every click became an order of its own.";
  if (!protection) return "The server now ignores the key. Double-click, and count the orders.";
  if (attempts.some(({ outcome }) => outcome === "replayed")) {
    return "The key was the same, so the server did the work once and replayed its answer. Now switch protection off.";
  }
  return "Double-click to order, or let the second button do it for you. Both clicks reach the server.";
}

function Count({ of, value }: { of: string; value: number | undefined }): ReactNode {
  return (
    <p className={styles.count}>
      <b>{value ?? "–"}</b> {value === 1 ? of : `${of}s`}
    </p>
  );
}
