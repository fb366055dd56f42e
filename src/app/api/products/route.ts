import { jsonRoute } from "../../../server/http/json-route";
import { shopRouter } from "../../../shop/router";

export const { GET, POST, PUT, PATCH, DELETE } = jsonRoute({
  async GET({ ctx }) {
    const products = await shopRouter.createCaller(ctx).product.list();
    return Response.json(
      products.map(({ id, name, priceCents, stock }) => ({ id, name, priceCents, stock })),
    );
  },
});
