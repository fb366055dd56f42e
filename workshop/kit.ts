/** What the exercises import. It is small, and worth reading once. */
import { initTRPC, type TRPCMiddlewareFunction } from "@trpc/server";
import { fingerprint as hash } from "../src/idempotency/core/fingerprint";
import type { PrismaClient } from "../src/server/generated/client";

export type { Db } from "../src/server/db";
export type { Checkout, Page, Status, Submission } from "./rig/page";
export type { Payments } from "./rig/provider";

export interface Context {
  db: PrismaClient;
  /** The headers of the HTTP request. */
  headers: Headers;
  /** Who is calling. They have been authenticated already. */
  guestId: string;
}

export const t = initTRPC.context<Context>().create();

/** What `next()` resolves to: `{ ok: true, data }` or `{ ok: false, error }`. */
type Result = Awaited<ReturnType<TRPCMiddlewareFunction<Context, object, object, object, unknown>>>;

/** Turns stored JSON into what `next()` would have given. tRPC brands that value, hence the cast. */
export function replay(answer: string): Result {
  // The checks run your file without checking its types.
  if (answer && typeof answer !== "string") throw new Error("replay() takes text: use JSON.stringify.");
  return { ok: true, data: JSON.parse(answer) as unknown, marker: "middlewareMarker" } as Result;
}

/** SHA-256 of a procedure's path and its input. The order of the input's fields does not matter. */
export function fingerprint(path: string, input: unknown): string {
  const digest = hash(path, input);
  if (!digest) throw new Error("This input is not plain data. Is it a promise that needs an `await`?");
  return digest;
}

export const HOUR_MS = 60 * 60 * 1000;

/** The expiry of every key until step 6. */
export const NEVER = new Date("9999-01-01");
