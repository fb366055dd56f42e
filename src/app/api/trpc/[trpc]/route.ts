import { serveTrpc } from "../../../../server/http/trpc-handler";
import { shopRouter } from "../../../../shop/router";

const handler = (request: Request): Promise<Response> => serveTrpc("/api/trpc", shopRouter, request);

export { handler as DELETE, handler as GET, handler as PATCH, handler as POST, handler as PUT };
