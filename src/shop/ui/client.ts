import { createTRPCClient, httpBatchLink, type TRPCClient } from "@trpc/client";
import superjson from "superjson";
import { idempotencyLink } from "../../idempotency/client";
import type { ShopRouter } from "../router";

export type ShopClient = TRPCClient<ShopRouter>;

/** The page names its guest, so that the server refuses it if the cookie has since become another's. */
export function createShopClient(guestId: string, send?: typeof fetch): ShopClient {
  const options = {
    url: "/api/trpc",
    transformer: superjson,
    headers: { "X-Guest-Id": guestId },
    fetch: send,
  };
  return createTRPCClient<ShopRouter>({ links: [idempotencyLink(options), httpBatchLink(options)] });
}
