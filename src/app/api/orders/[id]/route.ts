import { jsonRoute } from "../../../../server/http/json-route";
import { shopRouter } from "../../../../shop/router";

export const { GET, POST, PUT, PATCH, DELETE } = jsonRoute({
  async GET({ ctx, params }) {
    // Whatever is in the path, it names an order or none. Kept short and printable, it is never invalid input.
    const id = encodeURIComponent(String(params.id)).slice(0, 64);
    return Response.json(await shopRouter.createCaller(ctx).order.byId({ id }));
  },
});
