import type { ReactNode } from "react";
import type { Run } from "../run/result";
import styles from "./matrix.module.css";

/** What the ticks cannot show. Whether a transaction was held is read from the database in the double click's run. */
export function TradeOffs({ runs }: { runs: Run[] }): ReactNode {
  const held = (variant: string): string => {
    const run = runs.find((each) => each.scenario === "double-click" && each.variant === variant);
    if (!run) return "not run yet";
    return run.heldTransaction ? "a transaction open" : "no transaction open";
  };
  return (
    <section className={`card ${styles.tradeOffs}`} aria-labelledby="trade-offs">
      <h2 id="trade-offs">Where the lease wins</h2>
      <p>
        <b>It holds no connection while the work waits.</b> So its work can be slow, and can call other
        services. Order Once keeps a connection, and rolls back after 15 seconds. While the first click of the
        double click was held: Lease, <em>{held("lease")}</em>; Order Once, <em>{held("protected")}</em>.
      </p>
      <p>
        <b>Its keys can live in any database.</b> Redis or DynamoDB will do, and the work need not be in a
        database at all. Order Once needs the keys and the work in one PostgreSQL database. That is the price
        of the two rows in which they differ.
      </p>
    </section>
  );
}
