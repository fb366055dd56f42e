"use client";
import Link from "next/link";
import type { ReactNode } from "react";
import { score } from "../run/run";
import { SCENARIO_IDS, SCENARIOS } from "../scenarios";
import { VARIANT_IDS } from "../variants/names";
import styles from "./matrix.module.css";
import { Outcome, toneOf, VariantName } from "./outcome";
import { Problem, RunBar } from "./run-bar";
import { useCells } from "./runs";

export function Matrix(): ReactNode {
  const cells = useCells(SCENARIO_IDS, { start: false });
  const runs = cells.flatMap(({ run }) => run ?? []);

  return (
    <>
      <RunBar label="Run all" scenarios={SCENARIO_IDS} cells={cells}>
        <h1>Twelve failures, four checkouts</h1>
        <p>Real requests, counted in the database. Open any cell to see why.</p>
      </RunBar>
      <Problem cells={cells} />
      <table className={styles.matrix}>
        <caption className="visually-hidden">What each failure did to each implementation</caption>
        <thead>
          <tr>
            <th scope="col">
              <span className="visually-hidden">Scenario</span>
            </th>
            {VARIANT_IDS.map((variant) => (
              <th key={variant} scope="col">
                <VariantName variant={variant} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {SCENARIO_IDS.map((scenario) => (
            <tr key={scenario}>
              <th scope="row">
                <Link href={`/lab/${scenario}`} prefetch={false}>
                  {SCENARIOS[scenario].title}
                </Link>
              </th>
              {cells
                .filter((cell) => cell.scenario === scenario)
                .map((cell) => (
                  <td key={cell.variant} data-tone={toneOf(cell)}>
                    <Link href={`/lab/${scenario}?variant=${cell.variant}`} prefetch={false}>
                      <Outcome cell={cell} />
                    </Link>
                  </td>
                ))}
            </tr>
          ))}
        </tbody>
        {runs.length > 0 && (
          <tfoot>
            <tr>
              <th scope="row">Correct</th>
              {VARIANT_IDS.map((variant) => (
                <td key={variant}>{score(runs, variant)}</td>
              ))}
            </tr>
          </tfoot>
        )}
      </table>
    </>
  );
}
