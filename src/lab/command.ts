import { db } from "../server/db";
import { logTo, type Log } from "../server/log";
import { startServer } from "../server/start";
import { stopAll } from "../server/stop";
import { matrixFooter, matrixHeader, matrixRow } from "./matrix-text";
import type { Run } from "./run/run";
import { runScenario } from "./run/run-scenario";
import { sweepGuests } from "./run/tables";
import { SCENARIO_IDS } from "./scenarios";
import { runningLab } from "./start-lab";
import { VARIANT_IDS } from "./variants/names";

const JSON_FIELDS = ["scenario", "variant", "orders", "expectedOrders", "charges", "receipts", "verdict"];

/** Stdout is the result's alone. Retries are part of the show, so only faults are logged. */
const logFaults: Log = (event, fields) => {
  if (event.endsWith("-error")) console.error(event, fields);
};

/**
 * Runs every cell of the lab, and prints the matrix. DATABASE_URL may be a live shop's, so only the lab's
 * workers are started: the shop's would take its jobs, and pay its orders at the simulator.
 */
export async function demo({ json }: { json: boolean }): Promise<void> {
  logTo(logFaults);
  await startServer({});
  const lab = await runningLab();
  const show = json ? () => {} : console.log;

  const runs: Run[] = [];
  show(matrixHeader());
  for (const scenario of SCENARIO_IDS) {
    const cells = VARIANT_IDS.map((variant) => ({ scenario, variant }));
    const row = await Promise.all(cells.map((cell) => lab.admit(cell, () => runScenario(lab, cell))));
    await sweepGuests(
      db,
      row.flatMap(({ guestIds }) => guestIds),
    );
    show(matrixRow(scenario, row));
    runs.push(...row);
  }
  console.log(json ? JSON.stringify(runs, JSON_FIELDS, 2) : matrixFooter(runs));

  for (const { scenario, variant, verdict, outcome } of runs) {
    if (variant !== "protected" || verdict === "correct") continue;
    console.error(`The protected run of ${scenario} is wrong: ${outcome}.`);
    process.exitCode = 1;
  }

  await stopAll();
}
