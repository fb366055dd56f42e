import { env } from "../../../../../../server/env";
import { noSuchRoute } from "../../../../../../server/http/json-route";
import { serveTrpc } from "../../../../../../server/http/trpc-handler";

/** Only a dev server runs a learner's files. A production build leaves the router out altogether. */
export async function GET(request: Request): Promise<Response> {
  if (process.env.NODE_ENV === "development" && env.LAB) {
    const { workshopRouter } = await import("../../../../../../workshop/router");
    return serveTrpc("/api/workshop/trpc", workshopRouter, request);
  }
  return noSuchRoute();
}
