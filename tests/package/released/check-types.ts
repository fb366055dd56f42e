// Only compiled. A type that had decayed to `any` would leave its @ts-expect-error unused.
import { idempotent } from "order-once/trpc";
import { useSubmission } from "order-once/react";
import { client } from "./client";
import { idempotentProcedure, keys, t } from "./trpc";

idempotentProcedure.mutation(async ({ ctx }) => {
  const { seat } = await ctx.db.booking.findFirstOrThrow();
  // @ts-expect-error A transaction cannot disconnect.
  await ctx.db.$disconnect();
  // @ts-expect-error A seat is text.
  return seat satisfies number;
});

// @ts-expect-error Before authentication, the user may be undefined.
t.procedure.use(idempotent({ store: keys, scope: (ctx) => ctx.userId }));

export function useBooking() {
  const { state, submit } = useSubmission("book", client.book.mutate);
  // @ts-expect-error The input's type reaches the hook.
  submit({ seat: 12 });
  // @ts-expect-error So does the output's.
  if (state.status === "succeeded") return state.data.id satisfies string;
}
