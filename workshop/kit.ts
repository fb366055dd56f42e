/** What the exercises import. It is small, and worth reading once. */
import type { TRPCClient } from "@trpc/client";
import type { TRPCMiddlewareFunction } from "@trpc/server";
import { fingerprint as hash } from "../src/idempotency/core/fingerprint";
import type { Payment } from "../src/server/generated/client";
import type { OrderInput, Router } from "./harness/router";
import type { Context, Db } from "./harness/trpc";

export { t, type Context, type Db } from "./harness/trpc";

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

/** One intention to buy: a key, and the input frozen with it. */
export interface Submission {
  key: string;
  input: OrderInput;
}

/** What the browser gives to the checkout of step 5. */
export interface Page {
  /** Sends `context.idempotencyKey` as the `Idempotency-Key` header. */
  client: TRPCClient<Router>;
  /** Survives a reload, as `sessionStorage` does. */
  saved: { get(): Submission | undefined; set(submission: Submission): void; clear(): void };
  /** A pause. The checks move their clock on, so you do not have to sit through it. */
  sleep: (ms: number) => Promise<void>;
}

/** With "unknown" there may be an order, and there may not. */
export type Status = "placed" | "rejected" | "unknown";

export interface Checkout {
  /** A click on "Place order". */
  submit: (input: OrderInput) => Promise<Status>;
  /** A click on "Place another order". */
  startAnother: () => void;
}

/** What step 7 has to work with. */
export interface Payments {
  /** In `startPayment`, the order's transaction. In a job, the plain client. */
  db: Db;
  /** A job is a row, written through `db`. A worker runs it later, and again whenever it throws. */
  enqueue: (db: Db, paymentId: string) => Promise<void>;
  /** Calls the payment provider. Throws if no answer comes, and then the card may have been charged. */
  charge: (payment: Payment, options?: { idempotencyKey: string }) => Promise<"succeeded" | "declined">;
}
