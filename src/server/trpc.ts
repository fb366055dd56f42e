import { initTRPC, TRPCError } from "@trpc/server";
import { idempotent } from "../idempotency/trpc";
import type { Context } from "./context";
import { publicError } from "./errors";
import { transformer } from "./transformer";

const t = initTRPC.context<Context>().create({
  transformer,
  // Development adds stacks to errors, and a replayed error would then differ from the first.
  isDev: false,
  errorFormatter({ shape, error }) {
    const { message, ...data } = publicError(error);
    return { ...shape, message, data: { ...shape.data, ...data } };
  },
});

export const router = t.router;

export const publicProcedure = t.procedure.use(async ({ ctx, next }) => {
  const result = await next();
  // Only a fault can be an outage. Any other error may be quoting the caller.
  if (result.ok || result.error.code !== "INTERNAL_SERVER_ERROR") return result;
  if (!ctx.keys.isUnavailable(result.error)) return result;
  ctx.idempotency?.setHeader?.("Retry-After", "2");
  throw new TRPCError({
    code: "SERVICE_UNAVAILABLE",
    message: "The database is unavailable. Try again shortly.",
  });
});

/** The guest must exist already. If a keyed call made one, two racing first clicks would be two guests. */
export const guestProcedure = publicProcedure.use(({ ctx, next }) => {
  if (ctx.guestId) return next({ ctx: { guestId: ctx.guestId } });
  throw new TRPCError({
    code: "UNAUTHORIZED",
    message:
      "We do not know this guest. Reload the page, or POST /api/guests and send its token as a Bearer token.",
  });
});

export const idempotentProcedure = guestProcedure.use(
  idempotent({
    store: (ctx) => ctx.keys,
    scope: (ctx) => ctx.guestId,
    // An error's text may quote the input, so it stays out of this line.
    onOutcome: (event, ctx) =>
      ctx.log("attempt", { ...event, durationMs: Math.round(event.durationMs), error: undefined }),
  }),
);
