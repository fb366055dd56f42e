import { matrixFooter, matrixHeader, matrixRow } from "../lab/matrix-text";
import type { Run } from "../lab/run/run";
import { runScenario } from "../lab/run/run-scenario";
import { sweepGuests } from "../lab/run/tables";
import { SCENARIO_IDS } from "../lab/scenarios";
import { startLab } from "../lab/start-lab";
import { VARIANT_IDS } from "../lab/variants/names";
import type { Log } from "../server/log";
import type { Settings } from "../server/settings";
import { openDatabase } from "./database/open";
import { startServices } from "./services";

const JSON_FIELDS = ["scenario", "variant", "orders", "expectedOrders", "charges", "receipts", "verdict"];

/** Stdout is the result's alone. Retries are part of the show, so only faults are logged. */
const logFaults: Log = (event, fields) => {
  if (event.endsWith("-error")) console.error(event, fields);
};

/**
 * Runs every cell of the lab, and prints the matrix. DATABASE_URL may be a live shop's, so only the lab's
 * workers are started: the shop's would take its jobs, and pay its orders at the simulator.
 */
export async function demo({ DATABASE_URL }: Settings, { json }: { json: boolean }): Promise<void> {
  const database = await openDatabase({ url: DATABASE_URL });
  const base = await startServices(database.pool, logFaults);
  const lab = await startLab(base, { shopUsesSimulator: true });
  const show = json ? () => {} : console.log;

  const runs: Run[] = [];
  show(matrixHeader());
  for (const scenario of SCENARIO_IDS) {
    const cells = VARIANT_IDS.map((variant) => ({ scenario, variant }));
    const row = await Promise.all(
      cells.map((cell) => lab.admit(cell, () => runScenario(base.services, lab, cell))),
    );
    await sweepGuests(
      base.services.db,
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

  await base.stop();
  await lab.stop();
  await database.stop();
}
