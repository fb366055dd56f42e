import type { ReactNode } from "react";
import type { ScenarioId } from "../scenarios";
import styles from "./run-bar.module.css";
import { useRunAfresh, type CellState } from "./runs";

interface Props {
  label: string;
  scenarios: ScenarioId[];
  cells: CellState[];
  /** The page's heading. */
  children: ReactNode;
}

/** The top of a lab page: its heading, the button that runs its cells, and how far they have got. */
export function RunBar({ label, scenarios, cells, children }: Props): ReactNode {
  const runAfresh = useRunAfresh();
  const running = cells.some((cell) => cell.running);
  const done = cells.filter((cell) => cell.run).length;

  return (
    <div className={styles.bar}>
      <div className={styles.heading}>{children}</div>
      <div className={styles.controls}>
        <div className={styles.progress}>
          <span role="status" aria-busy={running}>
            {done} of {cells.length} runs done
          </span>
          <progress value={done} max={cells.length} aria-label="Runs done" />
        </div>
        {/* Not `disabled`, which would take the keyboard's focus away. */}
        <button className="button primary" aria-disabled={running} onClick={() => void runAfresh(scenarios)}>
          {label}
        </button>
      </div>
    </div>
  );
}

export function Problem({ cells }: { cells: CellState[] }): ReactNode {
  const problem = cells.find((cell) => cell.problem && !cell.running)?.problem;
  if (!problem) return null;
  return (
    <p role="alert" className={styles.problem} data-tone="warn">
      {problem}
    </p>
  );
}
