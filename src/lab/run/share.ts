import { TRPCError } from "@trpc/server";
import pLimit from "p-limit";
import type { Cell, Run } from "./result";

/** More would not finish sooner on one thread, and real shoppers would wait longer. */
const RUNS_AT_ONCE = 2;
/** Long enough for the slowest person in a room to catch up with the rest. */
const SHARE_MS = 15_000;

interface SharedRun {
  /** One for each request that has asked for it. */
  signals: AbortSignal[];
  result: Promise<Run>;
  finishedAt?: number;
}

export type RunQueue = (cell: Cell, signal: AbortSignal) => Promise<Run>;

/**
 * Runs cells in turn. Requests for the same cell share one run, so the queue is never longer than the matrix.
 *
 * While other runs go on, a finished one is shared too. Without that, a room would split into groups a row or
 * two apart, each with runs of its own. Once the lab is idle it forgets them, so someone alone gets a new run.
 */
export function createRunQueue(run: (cell: Cell) => Promise<Run>): RunQueue {
  const limit = pLimit(RUNS_AT_ONCE);
  const runs = new Map<string, SharedRun>();

  function start(id: string, cell: Cell): SharedRun {
    const shared: SharedRun = {
      signals: [],
      result: limit(async () => {
        try {
          // Its turn is given up if everyone who asked for it has left.
          if (shared.signals.every(({ aborted }) => aborted))
            throw new TRPCError({ code: "CLIENT_CLOSED_REQUEST" });
          return await run(cell);
        } catch (error) {
          runs.delete(id);
          throw error;
        } finally {
          shared.finishedAt = performance.now();
          if ([...runs.values()].every(({ finishedAt }) => finishedAt !== undefined)) runs.clear();
        }
      }),
    };
    runs.set(id, shared);
    return shared;
  }

  return async (cell, signal) => {
    const id = `${cell.scenario} ${cell.variant}`;
    const known = runs.get(id);
    const stale = performance.now() - (known?.finishedAt ?? Infinity) > SHARE_MS;
    const { signals, result } = known && !stale ? known : start(id, cell);
    signals.push(signal);
    return { ...(await result), sharedBy: signals.length };
  };
}
