import { afterAll, expect, test } from "vitest";
import { restoreRelease } from "../../integration/postgres/restore";
import { startTestApp } from "../../support/app";
import { cellText, runCell } from "../support/lab";

const app = await startTestApp({ DATABASE_URL: await restoreRelease("0.1.0") });
afterAll(app.stop);

test("the lab runs beside the tables that release 0.1.0 left", async () => {
  const run = await runCell(app.url, { scenario: "lost-charge", variant: "protected" });
  expect(cellText(run)).toBe("✓ 1 charge");
});
