/** The rules that `idempotentHandler` and the Express and Hono middlewares share. */
import type { Answer } from "../core/answer";
import { attempt, readKeyHeader } from "../core/attempt";
import { withDefaults, type HttpOptions } from "../core/options";
import { IdempotencyError, REFUSALS } from "../core/refusals";
import type { Store } from "../core/store";
import { asksToCancel, CANCEL_HEADER, KEY_HEADER, REPLAYED_HEADER } from "../protocol";
import { comparable, type Body, type Head } from "./request";
import { fromStored, problem, refusal, thrownResponse, toStored, type StoredResponse } from "./response";

type Scope = string | null | undefined;

/** The options of a keyed route. `Source` is the framework's request or context. */
export interface RouteOptions<Tx, Source> extends HttpOptions<Source> {
  /** Where keys are kept, or how to find that from the request. */
  store: Store<Tx> | ((source: Source) => Store<Tx>);
  /** Who is calling, as a stable id. With none, the answer is 401. */
  scope: (source: Source) => Scope | Promise<Scope>;
  /** The body is held in memory to be compared. Default 1 MiB; past it the answer is 413. */
  maxBodyBytes?: number;
}

/** One request, as an adapter describes it. */
export interface Exchange<Tx, B extends Body> {
  request: Head;
  /** The body, or `undefined` if it is longer than `maxBytes`. */
  read(maxBytes: number): Promise<B | undefined>;
  /** Runs the app's handler. It is called again after a conflict or a step, perhaps before the last call ends. */
  run(db: Tx, body: B): Response | Promise<Response>;
}

/** The caller can put the cause of these statuses right and send the same key: bad input, not signed in, too slow, too fast. */
const NOT_FINAL = [400, 401, 408, 422, 429];

function isFinal({ status, headers }: Response): boolean {
  if (status < 400) return status >= 200;
  // `Retry-After` invites the same request again, which a stored answer would turn away for good.
  return status < 500 && !NOT_FINAL.includes(status) && !headers.has("Retry-After");
}

/** Carries a response out of the transaction, which rolls back and leaves the key free. */
class NotFinal extends Error {
  constructor(readonly response: Response) {
    super(`The handler answered ${response.status}, so nothing was stored.`);
  }
}

/** The cookies that go with each run's answer. They are not stored, so only the attempt that ran sends them. */
const cookies = new WeakMap<Answer, [string, string][]>();

/**
 * A middleware that stands before many routes also meets requests that only read, and those need no key. They may
 * have one even so, because `fetch` repeats a POST's headers in the GET that follows its redirect. If that GET were
 * keyed, a sign-in page could be stored and replayed as the POST's answer.
 */
export const passesThrough = (method: string, key: string | undefined, isOnGetRoute: boolean): boolean =>
  ["GET", "HEAD", "OPTIONS"].includes(method) && !(key && isOnGetRoute);

/** Checks the options, and returns the function that answers one request. */
export function keyedRoute<Tx, Source>(
  options: RouteOptions<Tx, Source>,
): <B extends Body>(source: Source, exchange: Exchange<Tx, B>) => Promise<Response> {
  const settings = withDefaults(options);
  const { maxBodyBytes = 1024 * 1024, docsUrl } = options;
  // NaN, as from an environment variable that is not set, would mean no limit.
  if (!(maxBodyBytes >= 0)) throw new Error("maxBodyBytes must be a number of bytes.");

  return async (source, exchange) => {
    const { method, url, headers } = exchange.request;
    const scope = await options.scope(source);
    if (!scope) return problem(401, { detail: "Sign in first: an Idempotency-Key belongs to one caller." });
    const tooLong = Number(headers.get("Content-Length")) > maxBodyBytes;
    const body = tooLong ? undefined : await exchange.read(maxBodyBytes);
    if (!body) return problem(413, { detail: `The body is over maxBodyBytes, which is ${maxBodyBytes}.` });

    const { pathname, searchParams } = new URL(url);
    const { input, digits } = await comparable(searchParams, headers, body);
    const call = {
      source,
      store: typeof options.store === "function" ? options.store(source) : options.store,
      scope,
      key: readKeyHeader(headers.get(KEY_HEADER)),
      path: `${method} ${pathname}`,
      input: () => input,
      cancel: asksToCancel(headers.get(CANCEL_HEADER)),
      matches: (answer: Answer) => (responseIn(answer)?.digits ?? digits) === digits,
    };

    async function work(db: Tx): Promise<Answer> {
      const response = await (async () => exchange.run(db, body!))().catch(thrownResponse);
      if (!response?.headers) throw new Error("A keyed handler must return a Response.");
      if (!isFinal(response)) throw new NotFinal(response);
      const setCookies = [...response.headers].filter(([name]) => name === "set-cookie");
      const stored = { ...(await toStored(response)), digits };
      const answer: Answer =
        response.status < 400
          ? { ok: true, data: stored }
          : { ok: false, code: "RESPONSE", message: "", details: stored };
      cookies.set(answer, setCookies);
      return answer;
    }

    try {
      const result = await attempt(settings, call, work);
      if (result.kind === "refused") return refusal(result.reason, docsUrl);
      const more: [string, string][] = result.returned
        ? (cookies.get(result.returned) ?? [])
        : [[REPLAYED_HEADER, "true"]];
      const stored = responseIn(result.answer);
      return stored ? fromStored(stored, more) : refusal("cancelled", docsUrl, Object.fromEntries(more));
    } catch (error) {
      if (error instanceof NotFinal) return error.response;
      // A `once` in the handler was refused. The refusal is about the key of that `once`, so this request's key stays free.
      if (error instanceof IdempotencyError && error.reason in REFUSALS)
        return refusal(error.reason, docsUrl);
      throw error;
    }
  };
}

/** The response that an answer holds. A cancelled key holds none. */
function responseIn(answer: Answer): StoredResponse | undefined {
  if (answer.ok) return answer.data as StoredResponse;
  return answer.code === "RESPONSE" ? (answer.details as StoredResponse) : undefined;
}
