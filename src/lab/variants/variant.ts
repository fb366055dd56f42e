import type { AnyTRPCRouter } from "@trpc/server";
import type { Db } from "../../server/db";
import type { KeyRow } from "../run/run";

/** Starts one implementation of `order.create`, as a new process would: with nothing in memory. */
export type Variant = () => {
  router: AnyTRPCRouter;
  /** What it now holds for a run's guests and keys. */
  keyRows(db: Db, run: { guestIds: string[]; keys: string[] }): Promise<KeyRow[]>;
};
