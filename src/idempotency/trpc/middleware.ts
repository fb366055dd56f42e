import type { TRPCMiddlewareFunction } from "@trpc/server";
import superjson from "superjson";
import { fingerprint } from "../core/fingerprint";
import { parseKey } from "../core/key";
import { runInTurn } from "../core/queue";
import type { Outcome } from "../core/run-once";
import { REPLAYED_HEADER, RETENTION_MS } from "../protocol";
import { fromAnswer, toAnswer, type Result } from "./answer";
import type { IdempotencyContext } from "./context";
import { refusal } from "./errors";
import type { IdempotentOptions, OutcomeEvent } from "./options";

type Returned<Tx> = Awaited<ReturnType<TRPCMiddlewareFunction<object, object, object, { db: Tx }, unknown>>>;

/** The part of a middleware's argument that this one uses. */
interface Call<Ctx, Tx> {
  ctx: Ctx;
  path: string;
  getRawInput: () => Promise<unknown>;
  next: (options: { ctx: { db: Tx } }) => Promise<Result>;
}

/**
 * A tRPC middleware that runs a mutation once for each `Idempotency-Key`, and replays its answer after that.
 * It replaces `ctx.db` with the transaction that holds the key, so the resolver's writes commit with it.
 *
 * A replay skips everything after this middleware: authorise before it, and put `.input()` after it.
 *
 * @example
 * export const idempotentProcedure = protectedProcedure.use(
 *   idempotent({ store: prismaStore(db), scope: (ctx) => ctx.userId }),
 * );
 */
export function idempotent<Ctx extends { idempotency: IdempotencyContext | undefined }, Tx>(
  options: IdempotentOptions<Ctx, Tx>,
): (call: Call<Ctx, Tx>) => Promise<Returned<Tx>> {
  const {
    waitMs = 5000,
    transactionMs = 15_000,
    retentionMs = RETENTION_MS,
    transformer = superjson,
  } = options;
  const limits = { waitMs, transactionMs, retentionMs };
  for (const [name, ms] of Object.entries(limits)) {
    if (!Number.isFinite(ms) || ms <= 0)
      throw new Error(`idempotent: ${name} must be a positive number of ms.`);
  }

  async function attempt({ ctx, path, getRawInput, next }: Call<Ctx, Tx>): Promise<Outcome> {
    const scope: unknown = options.scope?.(ctx);
    if (typeof scope !== "string" || !scope) throw new Error(NO_SCOPE);
    if (!ctx.idempotency) throw new Error(NO_CONTEXT);

    const { key: header, calls = 1 } = ctx.idempotency;
    if (calls > 1) return { kind: "refused", reason: "ambiguous-batch" };
    if (!header) return { kind: "refused", reason: "key-missing" };
    const key = parseKey(header);
    if (!key) return { kind: "refused", reason: "key-invalid" };

    // The raw input, since a validator's defaults can differ between two identical requests.
    const asked = fingerprint(path, await getRawInput());
    if (!asked) return { kind: "refused", reason: "unsupported-input" };

    const store = typeof options.store === "function" ? options.store(ctx) : options.store;
    return runInTurn(store, { scope, key, fingerprint: asked, ...limits }, async (tx) =>
      toAnswer(await next({ ctx: { db: tx } }), transformer),
    );
  }

  return async (call) => {
    const { ctx, path } = call;
    const startedAt = performance.now();
    const about = (): { path: string; durationMs: number } => ({
      path,
      durationMs: performance.now() - startedAt,
    });
    const report = (event: OutcomeEvent): void => {
      // The work may have committed, so a faulty logger must not turn its answer into an error.
      new Promise((resolve) => resolve(options.onOutcome?.(event, ctx))).catch(() => {});
    };

    const outcome = await attempt(call).catch((error: unknown) => {
      report({ ...about(), outcome: "failed", error });
      throw error;
    });

    if (outcome.kind === "refused") {
      report({ ...about(), outcome: "refused", reason: outcome.reason });
      throw refusal(outcome.reason, ctx.idempotency);
    }

    const result = fromAnswer(outcome.answer, transformer);
    report({ ...about(), outcome: outcome.kind, rejected: !result.ok });
    if (outcome.kind === "replayed") ctx.idempotency?.setHeader?.(REPLAYED_HEADER, "true");
    // tRPC brands what `next()` returns and does not export the brand, but a replay never calls `next()`.
    return { ...result, marker: "middlewareMarker" } as Returned<Tx>;
  };
}

const NO_SCOPE =
  "idempotent: `scope` must return the caller's id, as in `scope: (ctx) => ctx.userId`. " +
  "Add the middleware after the one that authenticates.";
const NO_CONTEXT =
  "idempotent: ctx.idempotency is missing. Return `idempotency: idempotencyContext(opts)` from createContext, " +
  "or give a server-side caller `idempotency: { key }`.";
