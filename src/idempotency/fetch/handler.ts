import { readBody, withUnreadBody } from "./request";
import { keyedRoute, type RouteOptions } from "./route";

/** Options of {@link idempotentHandler}. To read the body in `scope`, clone the request. */
export type HandlerOptions<Tx, R extends Request = Request> = RouteOptions<Tx, R>;

/**
 * Makes a route handler run once for each `Idempotency-Key`, and replay its response after that.
 * It fits Next and anything else that is built on `Request` and `Response`.
 *
 * @example
 * export const POST = idempotentHandler({ store, scope: userIdOf }, async (db, request) =>
 *   Response.json(await placeOrder(db, await request.json()), { status: 201 }),
 * );
 */
export function idempotentHandler<Tx, R extends Request = Request, Rest extends unknown[] = []>(
  options: HandlerOptions<Tx, R>,
  handler: (db: Tx, request: R, ...rest: Rest) => Response | Promise<Response>,
): (request: R, ...rest: Rest) => Promise<Response> {
  const serve = keyedRoute(options);
  return (request, ...rest) => {
    let runs = 0;
    return serve(request, {
      request,
      read: (maxBytes) => readBody(request, maxBytes),
      run: (db, body) => handler(db, runs++ === 0 ? request : withUnreadBody(request, body), ...rest),
    });
  };
}
