// Orders wait for their turn here, in memory, and not in the connection pool. The pool's own queue
// then stays short, so payments, page loads and health checks keep moving however many people are ordering.
import { z } from "zod";
import { pool } from "../../server/db";
import { createLimiter, type Limiter } from "../../server/limiter";
import { shared } from "../../server/shared";
import { guestProcedure, unavailable } from "../../server/trpc";
import { isScarce } from "../catalogue";

/** A few seconds' worth of orders for one process. */
const LIMITS = { maxWaiting: 300, maxWaitMs: pool.options.connectionTimeoutMillis ?? 0 };

const { plentiful, scarce, turns } = shared("load-shedding", () => ({
  plentiful: createLimiter({ slots: 6, ...LIMITS }),
  // These orders queue for one row lock, each on a connection. Kept apart, they hold up nobody else.
  scarce: createLimiter({ slots: 4, ...LIMITS }),
  turns: new Map<string, ReturnType<Limiter>>(),
}));

/** The input has not been validated yet. Whatever is not a basket counts as plentiful. */
const basket = z.object({ items: z.array(z.object({ productId: z.string() })) });

export const loadShedding = guestProcedure.use(async ({ ctx, getRawInput, next }) => {
  const items = basket.safeParse(await getRawInput().catch(() => undefined)).data?.items ?? [];
  const limiter = items.some(({ productId }) => isScarce(productId)) ? scarce : plentiful;

  // Duplicates share one turn. They only wait for the first attempt's answer, and a storm of them would take every slot.
  const id = `${ctx.guestId} ${ctx.idempotency?.key}`;
  const isFirst = !turns.has(id);
  if (isFirst) turns.set(id, limiter());
  const release = await turns.get(id);
  try {
    if (!release) throw unavailable(ctx, "The shop is busy. Send the same request and key again shortly.");
    return await next();
  } finally {
    if (isFirst) {
      turns.delete(id);
      release?.();
    }
  }
});
