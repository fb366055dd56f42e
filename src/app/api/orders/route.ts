import { jsonRoute } from "../../../server/http/json-route";
import type { OrderInput } from "../../../shop/input";
import { shopRouter } from "../../../shop/router";

// These call the tRPC procedures, which validate the input. So one key, sent here and to tRPC, is one order.
export const { GET, POST, PUT, PATCH, DELETE } = jsonRoute({
  async POST({ ctx, body }) {
    const order = await shopRouter.createCaller(ctx).order.create(body as OrderInput);
    return Response.json(order, { status: 201 });
  },
  async GET({ ctx, query }) {
    const limit = query.get("limit") ? Number(query.get("limit")) : undefined;
    const cursor = query.get("cursor") || undefined;
    return Response.json(await shopRouter.createCaller(ctx).order.list({ limit, cursor }));
  },
});
