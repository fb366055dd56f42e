import { httpLink, type HTTPLinkOptions, type TRPCLink } from "@trpc/client";
import type { AnyTRPCRouter } from "@trpc/server";
import { observable } from "@trpc/server/observable";
import { KEY_HEADER } from "../protocol";

type Options<Router extends AnyTRPCRouter> = HTTPLinkOptions<Router["_def"]["_config"]["$types"]>;

/**
 * Sends each call that has `context.idempotencyKey` as a request of its own, with that key in its header.
 * Other calls pass on to the next link. It takes the options of `httpLink`; put it before your batch link.
 */
export function idempotencyLink<Router extends AnyTRPCRouter = AnyTRPCRouter>(
  options: Options<Router>,
): TRPCLink<Router> {
  return (runtime) => (call) => {
    const key = call.op.context.idempotencyKey;
    if (typeof key !== "string") return call.next(call.op);

    let response: unknown;
    const sendWithKey = async (url: string, init: RequestInit): Promise<unknown> => {
      const headers = new Headers(init.headers);
      headers.set(KEY_HEADER, key);
      const answer = await (options.fetch ?? fetch)(url, { ...init, headers });
      response = answer;
      return answer;
    };
    const link = httpLink<Router>(Object.assign({}, options, { fetch: sendWithKey }));

    return observable((observer) =>
      link(runtime)(call).subscribe({
        ...observer,
        error(error) {
          // tRPC drops the response when its body is not JSON, and with it a gateway's Retry-After.
          error.meta = { response, ...error.meta };
          observer.error(error);
        },
      }),
    );
  };
}
