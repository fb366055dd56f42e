// The matrix for a terminal, a row at a time.
import { styleText } from "node:util";
import { score, type Run } from "./run/run";
import { SCENARIOS, type ScenarioId } from "./scenarios";
import { VARIANT_IDS } from "./variants/names";

/** Each fits its column's longest entry. */
const TITLE_WIDTH = 29;
const WIDTHS = [13, 24, 24, 10];
const RULE = "─".repeat(WIDTHS.reduce((sum, width) => sum + width, TITLE_WIDTH));

function line(
  title: string,
  cells: readonly string[],
  paint = (text: string, _column: number) => text,
): string {
  const padded = cells.map((text, column) => paint(text.padEnd(WIDTHS[column] ?? 0), column));
  return (title.padEnd(TITLE_WIDTH) + padded.join("")).trimEnd();
}

export const matrixHeader = (): string => `${line("", VARIANT_IDS)}\n${RULE}`;

export function matrixRow(scenario: ScenarioId, runs: Run[]): string {
  const correct = runs.map(({ verdict }) => verdict === "correct");
  const cells = runs.map(({ outcome }, column) => `${correct[column] ? "✓" : "✗"} ${outcome}`);
  return line(SCENARIOS[scenario].title, cells, (text, column) =>
    styleText(correct[column] ? "green" : "red", text),
  );
}

export function matrixFooter(runs: Run[]): string {
  const scores = VARIANT_IDS.map((variant) => score(runs, variant));
  return `${RULE}\n${line("Correct", scores)}`;
}
