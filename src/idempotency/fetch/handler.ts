import type { Answer } from "../core/answer";
import { attempt, readKeyHeader } from "../core/attempt";
import { asksToCancel } from "../core/key";
import { withDefaults, type HttpOptions } from "../core/options";
import { readRedirect } from "../core/redirect";
import type { Store } from "../core/store";
import { CANCEL_HEADER, KEY_HEADER, REPLAYED_HEADER } from "../protocol";
import { comparable, readBody, unread } from "./request";
import { fromStored, problem, refusal, toStored, type StoredResponse } from "./response";

type Scope = string | null | undefined;

/** Options of {@link idempotentHandler}. */
export interface HandlerOptions<Tx, R extends Request = Request> extends HttpOptions<R> {
  /** Where keys are kept, or how to find that from the request. */
  store: Store<Tx> | ((request: R) => Store<Tx>);
  /** Who is calling, as a stable id. With none, the answer is 401. To read the body here, clone the request. */
  scope: (request: R) => Scope | Promise<Scope>;
  /** The body is held in memory to be compared. Default 1 MiB; past it the answer is 413. */
  maxBodyBytes?: number;
}

/** The caller can put these right and send the same key: bad input, not signed in, too slow, too fast. */
const NOT_FINAL = [400, 401, 408, 422, 429];

/** Carries a response out of the transaction, which rolls back and leaves the key free. */
class NotFinal extends Error {
  constructor(readonly response: Response) {
    super(`The handler answered ${response.status}, so nothing was stored.`);
  }
}

/**
 * Makes a route handler run once for each `Idempotency-Key`, and replay its response after that.
 * It fits Next, Hono and anything else that is built on `Request` and `Response`.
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
  const settings = withDefaults(options);
  const { maxBodyBytes = 1024 * 1024, docsUrl } = options;
  // NaN, as from an environment variable that is not set, would mean no limit.
  if (!(maxBodyBytes >= 0)) throw new Error("maxBodyBytes must be a number of bytes.");

  return async (request, ...rest) => {
    const scope = await options.scope(request);
    if (!scope) return problem(401, { detail: "Sign in first: an Idempotency-Key belongs to one caller." });
    const body = await readBody(request, maxBodyBytes);
    if (!body) return problem(413, { detail: `The body is over the limit of ${maxBodyBytes} bytes.` });

    const call = {
      source: request,
      store: typeof options.store === "function" ? options.store(request) : options.store,
      scope,
      key: readKeyHeader(request.headers.get(KEY_HEADER)),
      path: `${request.method} ${new URL(request.url).pathname}`,
      input: () => comparable(request, body),
      cancel: asksToCancel(request.headers.get(CANCEL_HEADER)),
    };

    let cookies: string[] = [];
    async function work(db: Tx): Promise<Answer> {
      const response = await responseOf(() => handler(db, unread(request, body!), ...rest));
      const { status } = response;
      if (status < 200 || status >= 500 || NOT_FINAL.includes(status)) throw new NotFinal(response);
      cookies = response.headers.getSetCookie();
      const stored = await toStored(response);
      return status < 400
        ? { ok: true, data: stored }
        : { ok: false, code: "RESPONSE", message: "", details: stored };
    }

    try {
      const result = await attempt(settings, call, work);
      if (result.kind === "refused") return refusal(result.reason, docsUrl);
      const { answer, kind } = result;
      const more: [string, string][] =
        kind === "replayed" ? [[REPLAYED_HEADER, "true"]] : cookies.map((cookie) => ["Set-Cookie", cookie]);
      if (!answer.ok && answer.code !== "RESPONSE")
        return refusal("cancelled", docsUrl, Object.fromEntries(more));
      return fromStored((answer.ok ? answer.data : answer.details) as StoredResponse, more);
    } catch (error) {
      if (error instanceof NotFinal) return error.response;
      throw error;
    }
  };
}

/** Some frameworks answer by throwing. A redirect that rolled back would still look like a success. */
async function responseOf(handler: () => Response | Promise<Response>): Promise<Response> {
  try {
    return await handler();
  } catch (error) {
    if (error instanceof Response) return error;
    const redirect = readRedirect(error);
    if (!redirect) throw error;
    return new Response(null, { status: redirect.status, headers: { Location: redirect.url } });
  }
}
