// The tab's runs. They live outside React, so they go on and are kept wherever the visitor goes in the app.
import { useSyncExternalStore } from "react";
import type { Cell, Run } from "../run/result";
import { SCENARIO_IDS, type ScenarioId } from "../scenarios";
import { VARIANT_IDS } from "../variants/names";

/** A cell of the matrix as the page knows it. */
export interface CellState extends Cell {
  pending?: "queued" | "running";
  run?: Run;
  /** Why it has no result. */
  problem?: string;
}

/** Several times what the whole matrix takes, so only a server that has stopped reaches it. */
const GIVE_UP_SECONDS = 60;

const NOT_RUN: CellState[] = SCENARIO_IDS.flatMap((scenario) =>
  VARIANT_IDS.map((variant) => ({ scenario, variant })),
);
const listeners = new Set<() => void>();
let cells: CellState[] | undefined;

const nameOf = ({ scenario, variant }: Cell): string => `lab:${scenario}:${variant}`;

/** Results are also saved in the tab, for a reload or a Back that loads the page anew. */
function withStorage<T>(action: (storage: Storage) => T): T | undefined {
  try {
    return action(sessionStorage);
  } catch {
    // Storage is blocked or full. The results then last as long as the page.
  }
}

function currentCells(scenario?: ScenarioId): CellState[] {
  cells ??= NOT_RUN.map((cell) => ({
    ...cell,
    run: withStorage((storage) => (JSON.parse(storage.getItem(nameOf(cell)) ?? "{}") as CellState).run),
  }));
  return scenario ? cells.filter((cell) => cell.scenario === scenario) : cells;
}

function update({ scenario, variant }: Cell, state: Omit<CellState, keyof Cell>): void {
  const next = { scenario, variant, ...state };
  cells = currentCells().map((cell) => (nameOf(cell) === nameOf(next) ? next : cell));
  withStorage((storage) => storage.setItem(nameOf(next), JSON.stringify(next)));
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** The cells of one scenario, or of all, row by row. */
export function useCells(scenario?: ScenarioId): CellState[] {
  const all = useSyncExternalStore(subscribe, currentCells, () => NOT_RUN);
  return all.filter((cell) => !scenario || cell.scenario === scenario);
}

async function request({ scenario, variant }: Cell): Promise<Pick<CellState, "run" | "problem">> {
  const signal = AbortSignal.timeout(GIVE_UP_SECONDS * 1000);
  try {
    const [headers, body] = [{ "Content-Type": "application/json" }, JSON.stringify({ scenario, variant })];
    const response = await fetch("/api/lab/runs", { method: "POST", headers, body, signal });
    if (response.ok) return { run: (await response.json()) as Run };
    // A gateway's error page is not JSON.
    const { detail } = (await response.json().catch(() => ({}))) as { detail?: string };
    return { problem: detail ?? `The server answered ${response.status}.` };
  } catch {
    const fault = signal.aborted ? `did not answer in ${GIVE_UP_SECONDS} seconds` : "could not be reached";
    return { problem: `The server ${fault}.` };
  }
}

/** Runs the cells of one scenario, or of all, that have no result. It goes a row at a time. */
export async function runMissing(scenario?: ScenarioId): Promise<void> {
  const queued = (row?: ScenarioId): CellState[] =>
    currentCells(row).filter((cell) => cell.pending === "queued");
  for (const cell of currentCells(scenario))
    if (!cell.run && !cell.pending) update(cell, { pending: "queued" });

  for (const row of scenario ? [scenario] : SCENARIO_IDS) {
    const running = queued(row).map(async (cell) => {
      update(cell, { pending: "running" });
      update(cell, await request(cell));
    });
    await Promise.all(running);
    // If a whole row fails, the server is down, and each further row could take a minute to find that out.
    if (currentCells(row).every(({ problem }) => problem))
      return queued(scenario).forEach((cell) => update(cell, {}));
  }
}

/** Forgets the results of one scenario, or of all, and runs them. The second click of a double click does nothing. */
export async function runAfresh(scenario?: ScenarioId): Promise<void> {
  if (currentCells(scenario).some(({ pending }) => pending)) return;
  for (const cell of currentCells(scenario)) update(cell, {});
  await runMissing(scenario);
}
