import { serveTrpc } from "../server/http/trpc-door";
import { serveShop } from "../shop/routes";
import { createFrontRouter } from "./front-router";
import type { App } from "./lab";

/** The lab's routes, in front of the shop's. With no lab they fall through to the shop's 404. */
export function serveApi({ services, lab }: App, request: Request): Promise<Response> {
  if (lab && new URL(request.url).pathname.startsWith("/api/lab/trpc/")) {
    return serveTrpc("/api/lab/trpc", createFrontRouter(lab), services, request);
  }
  return serveShop(services, request);
}
