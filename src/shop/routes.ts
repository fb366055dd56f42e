import { servePlain, type Route } from "../server/http/plain-door";
import { serveTrpc } from "../server/http/trpc-door";
import type { Services } from "../server/services";
import type { OrderInput } from "./input";
import { shopRouter } from "./router";

const shop = shopRouter.createCaller;

/** A thin door onto the same procedures, so one key through both doors is one order. */
const routes: Route[] = [
  { method: "GET", path: /^\/api\/health$/, answer: ({ ctx }) => shop(ctx).health() },
  {
    method: "POST",
    path: /^\/api\/guests$/,
    status: 201,
    answer: ({ ctx }) => ({ token: ctx.guests.issue().token }),
  },
  {
    method: "GET",
    path: /^\/api\/products$/,
    answer: async ({ ctx }) =>
      (await shop(ctx).product.list()).map(({ id, name, priceCents, stock }) => ({
        id,
        name,
        priceCents,
        stock,
      })),
  },
  {
    method: "POST",
    path: /^\/api\/orders$/,
    status: 201,
    // The procedure validates it.
    answer: ({ ctx, body }) => shop(ctx).order.create(body as OrderInput),
  },
  {
    method: "GET",
    path: /^\/api\/orders$/,
    answer: ({ ctx, query }) =>
      shop(ctx).order.list({
        limit: query.get("limit") ? Number(query.get("limit")) : undefined,
        cursor: query.get("cursor") || undefined,
      }),
  },
  {
    method: "GET",
    path: /^\/api\/orders\/([^/]{1,64})$/,
    answer: ({ ctx, params: [id = ""] }) => shop(ctx).order.byId({ id }),
  },
];

/** The shop's whole API: tRPC under /api/trpc, and the plain routes beside it. */
export function serveShop(services: Services, request: Request): Promise<Response> {
  return new URL(request.url).pathname.startsWith("/api/trpc/")
    ? serveTrpc("/api/trpc", shopRouter, services, request)
    : servePlain(routes, services, request);
}
