// Only compiled. A type that had decayed to `any` would leave its @ts-expect-error unused.
import { createTRPCClient } from "@trpc/client";
import { createTRPCReact } from "@trpc/react-query";
import { initTRPC } from "@trpc/server";
import { createTRPCContext } from "@trpc/tanstack-react-query";
import superjson from "superjson";
import { z } from "zod";
import { idempotencyLink } from "../../src/idempotency/client";
import { useIdempotentMutation, type UseSubmissionResult } from "../../src/idempotency/react";

const t = initTRPC.create({ transformer: superjson });
export const router = t.router({
  post: t.procedure.input(z.object({ title: z.string() })).mutation(() => ({ id: 1, at: new Date() })),
  ping: t.procedure.mutation(() => "pong"),
});
type Router = typeof router;

createTRPCClient<Router>({ links: [idempotencyLink({ url: "/", transformer: superjson, keyed: ["post"] })] });
// @ts-expect-error The router has a transformer, so the link needs it.
createTRPCClient<Router>({ links: [idempotencyLink({ url: "/", keyed: ["post"] })] });

const api = createTRPCReact<Router>();
export async function useWithReactQuery() {
  const post = useIdempotentMutation("post", api.useUtils().client.post.mutate, {
    onMutate: (input) => ({ before: input.title }),
    onSuccess(data, input) {
      // @ts-expect-error The output's type reaches the callback.
      void (data.at satisfies string);
      // @ts-expect-error So does the input's.
      void (input.title satisfies number);
    },
    onError(error, _input, context) {
      void [error.message, error.data?.code];
      // @ts-expect-error So does what `onMutate` returned.
      void (context?.before satisfies number | undefined);
    },
  });
  // @ts-expect-error A title is text.
  post.mutate({ title: 1 });
  // @ts-expect-error An id is a number.
  return (await post.mutateAsync({ title: "a" })).id satisfies string;
}

const { useTRPCClient } = createTRPCContext<Router>();
export function useWithTanStack() {
  const client = useTRPCClient();
  useIdempotentMutation("ping", client.ping.mutate).mutate();

  const post = useIdempotentMutation("post", client.post.mutate);
  // @ts-expect-error The input is required.
  post.mutate();
  post.mutate({ title: "a" }, { onSuccess: (data) => data.at.getTime() });
  // @ts-expect-error There is no data before a success.
  return post.data.id;
}

/** A program may have built this type by hand, as a stand-in for the hook. */
export const standIn: UseSubmissionResult<string, number> = {
  state: { status: "sending", key: "key", input: "a", retries: 0 },
  submit() {},
  resend() {},
  reset() {},
};
