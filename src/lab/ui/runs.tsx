"use client";
import { QueryClient, QueryClientProvider, useQueries, useQueryClient } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import type { Cell, Run } from "../run/run";
import type { ScenarioId } from "../scenarios";
import { VARIANT_IDS } from "../variants/names";

/** A cell of the matrix as the page knows it. */
export interface CellState extends Cell {
  running: boolean;
  run: Run | undefined;
  /** Why it has no result. */
  problem: string | undefined;
}

/** Keeps the runs while the visitor moves between the matrix and the scenarios. */
export function RunsProvider({ children }: { children: ReactNode }): ReactNode {
  // A run places orders, so nothing but opening its page or pressing a button may start one.
  const queries = { staleTime: Infinity, gcTime: Infinity, retry: false, networkMode: "always" } as const;
  const [client] = useState(
    () => new QueryClient({ defaultOptions: { queries: { ...queries, refetchOnWindowFocus: false } } }),
  );
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}

async function requestRun(cell: Cell): Promise<Run> {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch("/api/lab/runs", {
    method: "POST",
    headers,
    body: JSON.stringify(cell),
  }).catch(() => Promise.reject(new Error("The server could not be reached.")));
  if (response.ok) return response.json() as Promise<Run>;
  // A gateway's error page is not JSON.
  const problem = (await response.json().catch(() => ({}))) as { detail?: string };
  throw new Error(problem.detail ?? `The server answered ${response.status}.`);
}

const cellsOf = (scenarios: ScenarioId[]): Cell[] =>
  scenarios.flatMap((scenario) => VARIANT_IDS.map((variant) => ({ scenario, variant })));

const queryOf = (cell: Cell) => ({
  queryKey: [cell.scenario, cell.variant],
  queryFn: () => requestRun(cell),
});

/** The cells of some scenarios, row by row. With `start`, those that have no result are run at once. */
export function useCells(scenarios: ScenarioId[], { start }: { start: boolean }): CellState[] {
  const cells = cellsOf(scenarios);
  const results = useQueries({ queries: cells.map((cell) => ({ ...queryOf(cell), enabled: start })) });
  return cells.map((cell, index) => ({
    ...cell,
    running: results[index]?.isFetching ?? false,
    run: results[index]?.data,
    problem: results[index]?.error?.message,
  }));
}

/** Gives a function that forgets the results of some scenarios and runs them, a row at a time. */
export function useRunAfresh(): (scenarios: ScenarioId[]) => Promise<void> {
  const client = useQueryClient();
  return async (scenarios) => {
    // Asked of the cache: the second click of a double click can come before React has rendered the first.
    if (scenarios.some((scenario) => client.isFetching({ queryKey: [scenario] }))) return;
    for (const scenario of scenarios) void client.resetQueries({ queryKey: [scenario] });
    for (const scenario of scenarios) {
      await Promise.all(cellsOf([scenario]).map((cell) => client.prefetchQuery(queryOf(cell))));
    }
  };
}
