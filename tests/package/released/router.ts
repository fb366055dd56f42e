import { z } from "zod";
import { idempotentProcedure, t } from "./trpc";

export const appRouter = t.router({
  book: idempotentProcedure
    .input(z.object({ seat: z.string() }))
    .mutation(({ ctx, input }) => ctx.db.booking.create({ data: { ...input, userId: ctx.userId } })),
});

export type AppRouter = typeof appRouter;
