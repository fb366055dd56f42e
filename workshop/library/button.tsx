import { createTRPCClient, httpLink } from "@trpc/client";
import type { ReactNode } from "react";
import { idempotencyLink } from "../../src/idempotency/client";
import { useIdempotentMutation } from "../../src/idempotency/react";
import type { Router } from "../harness/router";

const options = { url: "/api/trpc" };
const client = createTRPCClient<Router>({ links: [idempotencyLink(options), httpLink(options)] });

/** The last page quotes this. It is compiled with the project, so the quote keeps to the library's types. */
export function PlaceOrder({ guestId }: { guestId: string }): ReactNode {
  const order = useIdempotentMutation("order", client.order.create.mutate, { owner: guestId });
  return <button onClick={() => order.mutate({ mugs: 2, address: "1 Mill Lane" })}>Place order</button>;
}
