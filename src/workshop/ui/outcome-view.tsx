import type { ReactNode } from "react";
import { plural } from "../../../workshop/harness/failure";
import type { Outcome, Rows } from "../../../workshop/harness/protocol";
import { SCENARIOS } from "../../../workshop/harness/scenario-list";
import { formatCents } from "../../shop/money";
import styles from "./live.module.css";

export function OutcomeView({ outcome }: { outcome: Outcome }): ReactNode {
  const { scenario, asItShould, problem, events, rows } = outcome;
  const { label, story } = SCENARIOS[scenario];
  const counts = rows && [
    plural(rows.orders.length, "order"),
    rows.charges && plural(rows.charges.length, "charge"),
  ];
  const [tone, verdict] =
    asItShould === undefined
      ? ["info", ""]
      : asItShould
        ? ["good", ", as it should be"]
        : ["bad", ", and it went wrong"];
  const last = events.findLast(({ result }) => result)?.result;
  return (
    <>
      <div data-tone={problem ? "bad" : tone} className={styles.verdict}>
        <strong>
          {label}: {problem ? "your code failed" : `${counts?.filter(Boolean).join(" and ")}${verdict}`}
        </strong>
        <p>
          {story} {asItShould === false && !problem && last && `The last attempt: ${last}.`}
        </p>
      </div>
      {problem && <pre className={styles.output}>{problem}</pre>}
      {rows && (
        <div className={styles.columns}>
          <div>
            <h3>What happened</h3>
            <ol aria-label="Attempts" className={styles.events}>
              {events.map(({ title, statements, result, thrown }, index) => (
                <li key={index}>
                  {result ? <b>{title}</b> : <i>{title}</i>} {result}
                  {statements && <code>{statements}</code>}
                  {thrown && <code>{thrown}</code>}
                </li>
              ))}
            </ol>
          </div>
          <RowsView rows={rows} />
        </div>
      )}
    </>
  );
}

/** Until step 6 every key expires in the year 9999. */
const YEAR_HOURS = 365 * 24;

const expiry = (hours: number): string =>
  hours > 100 * YEAR_HOURS ? "never" : hours < 0 ? `${-hours} h ago` : `in ${hours} h`;

function RowsView({ rows: { orders, keys, charges } }: { rows: Rows }): ReactNode {
  return (
    <div>
      <h3>The rows, read back</h3>
      <Table
        caption="Order"
        heads={["Number", "Guest", "Total"]}
        rows={orders.map(({ number, guestId, totalCents }) => [number, guestId, formatCents(totalCents)])}
      />
      <Table
        caption="IdempotencyKey"
        heads={["Scope", "Key", "Answer", "Expires"]}
        rows={keys.map((row) => [
          row.scope,
          row.key,
          row.answered ? "stored" : "none",
          expiry(row.expiresInHours),
        ])}
      />
      {charges && (
        <Table
          caption="The provider's charges"
          heads={["Amount", "Key"]}
          rows={charges.map(({ amountCents, key }) => [formatCents(amountCents), key ?? "none"])}
        />
      )}
    </div>
  );
}

function Table({
  caption,
  heads,
  rows,
}: {
  caption: string;
  heads: string[];
  rows: ReactNode[][];
}): ReactNode {
  if (rows.length === 0) return <p className={styles.empty}>{caption}: no rows</p>;
  return (
    <table className={styles.table}>
      <caption>{caption}</caption>
      <thead>
        <tr>
          {heads.map((head) => (
            <th key={head}>{head}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, column) => (
              <td key={column}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
