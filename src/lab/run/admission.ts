import { TRPCError } from "@trpc/server";
import pLimit from "p-limit";
import { SCENARIOS } from "../scenarios";
import type { Cell } from "./run";

/** Most of a run is spent waiting for its jobs, so several share the database well. */
const RUNS_AT_ONCE = 8;
/** A storm fills the connection pool. Two of them would make a real shopper wait twice as long. */
const STORMS_AT_ONCE = 1;
/** A page asks for four runs at a time, so this is fifty people. */
const MAX_WAITING = 200;

/** Starts a run when its turn comes, or refuses it if too many are waiting. */
export type Admission = <T>(cell: Cell, run: () => Promise<T>) => Promise<T>;

export function createAdmission(): Admission {
  const [runs, storms] = [pLimit(RUNS_AT_ONCE), pLimit(STORMS_AT_ONCE)];
  return async ({ scenario }, run) => {
    if (runs.pendingCount + storms.pendingCount >= MAX_WAITING) {
      const message = `The lab is full: ${MAX_WAITING} runs are waiting. Try again in a minute.`;
      throw new TRPCError({ code: "TOO_MANY_REQUESTS", message });
    }
    return (SCENARIOS[scenario].fillsPool ? storms : runs)(run);
  };
}
