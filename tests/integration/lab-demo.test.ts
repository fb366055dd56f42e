import { afterEach, expect, test } from "vitest";
import { MATRIX, VARIANTS } from "../support/lab";
import { createDatabase, query } from "../support/postgres";
import { killAll, launch } from "../support/process";

afterEach(killAll);

/** What `npm run demo` runs, as a real process. `change` is code that edits the scenarios first. */
async function demo(flags, change = "") {
  const server = process.env.TEST_DATABASE_URL;
  const DATABASE_URL = server ? await createDatabase(server) : "";
  const scenarios = new URL("../../src/lab/scenarios.ts", import.meta.url);
  const preload = `import { SCENARIOS, SCENARIO_IDS } from "${scenarios}"; ${change}`;
  const imports = ["--import", "tsx", "--import", `data:text/javascript,${encodeURIComponent(preload)}`];
  const command = [process.execPath, ...imports, "src/cli/main.ts", "demo", ...flags];
  return { ...(await launch({ DATABASE_URL, NO_COLOR: "1" }, { command }).ended), DATABASE_URL };
}

test("--json prints every cell and nothing else, and exits with 0", { timeout: 300_000 }, async () => {
  const { code, stdout, stderr, DATABASE_URL } = await demo(["--json"]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });

  const cells = JSON.parse(stdout);
  expect(cells.map(({ scenario, variant, verdict }) => [scenario, variant, verdict])).toEqual(
    Object.entries(MATRIX).flatMap(([scenario, row]) =>
      row.map((text, column) => [scenario, VARIANTS[column], text.startsWith("✓") ? "correct" : "wrong"]),
    ),
  );
  expect(cells).toContainEqual({
    scenario: "lost-charge",
    variant: "unprotected",
    orders: 1,
    expectedOrders: 1,
    charges: 2,
    receipts: 1,
    verdict: "wrong",
  });
  if (DATABASE_URL) expect((await query(DATABASE_URL, `SELECT FROM "Order"`)).rowCount).toBe(0);
});

test("a wrong protected run is printed, and exits with 1", { timeout: 180_000 }, async () => {
  const clickWithTwoKeys = `
    SCENARIO_IDS.length = 1;
    SCENARIOS["double-click"].play = SCENARIOS["buy-again"].play;`;
  const { code, stdout, stderr } = await demo([], clickWithTwoKeys);

  expect(stdout).toMatch(/^Double click( +✗ 2 orders){4}$/m);
  expect(stdout).toMatch(/^Correct( +0 of 1){4}$/m);
  expect(stderr).toBe("The protected run of double-click is wrong: 2 orders.\n");
  expect(code).toBe(1);
});
