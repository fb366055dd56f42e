import { jsonRoute } from "../../../server/http/json-route";
import { shopRouter } from "../../../shop/router";

export const { GET, POST, PUT, PATCH, DELETE } = jsonRoute({
  GET: async ({ ctx }) => Response.json(await shopRouter.createCaller(ctx).health()),
});
