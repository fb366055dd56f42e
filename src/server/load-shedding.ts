// Keyed calls wait for their turn here, in memory, and not in the connection pool. The pool's own queue then stays
// short, so payments, page loads and health checks keep moving however many people are ordering.
import type { IdempotencyContext } from "../idempotency/trpc";
import { unavailable } from "./errors";
import { createLimiter, type Limiter } from "./limiter";
import { shared } from "./shared";

/** A few seconds' worth of orders for one process, and about as long as a person will watch a spinner. */
const LIMITS = { maxWaiting: 300, maxWaitMs: 10_000 };

const state = shared("load-shedding", () => ({
  usual: createLimiter({ slots: 6, ...LIMITS }),
  contended: createLimiter({ slots: 4, ...LIMITS }),
  isContended: undefined as ((input: unknown) => boolean) | undefined,
  turns: new Map<string, ReturnType<Limiter>>(),
}));

/** Says which inputs queue for one row lock, each on a connection. They get slots of their own, and hold up no others. */
export function queueApart(isContended: (unvalidatedInput: unknown) => boolean): void {
  state.isContended = isContended;
}

interface Call<Result> {
  ctx: { guestId: string; idempotency: IdempotencyContext };
  getRawInput: () => Promise<unknown>;
  next: () => Promise<Result>;
}

/** A middleware that runs a few calls at a time, and answers 503 when too many are waiting. */
export async function takeTurn<Result>({ ctx, getRawInput, next }: Call<Result>): Promise<Result> {
  const limiter = state.isContended?.(await getRawInput().catch(() => undefined))
    ? state.contended
    : state.usual;

  // Duplicates share one turn. They only wait for the first attempt's answer, and a storm of them would take every slot.
  const id = `${ctx.guestId} ${ctx.idempotency?.key}`;
  const isFirst = !state.turns.has(id);
  if (isFirst) state.turns.set(id, limiter());
  const release = await state.turns.get(id);
  try {
    if (!release) throw unavailable(ctx, "The shop is busy. Send the same request and key again shortly.");
    return await next();
  } finally {
    if (isFirst) {
      state.turns.delete(id);
      release?.();
    }
  }
}
