import { asksToCancel, CANCEL_HEADER, KEY_HEADER } from "../protocol";
import { watchKeyUse, type RequestInfo } from "./unused-key";

/** What the middleware reads from `ctx.idempotency`. A server-side caller passes just `{ key }`. */
export interface IdempotencyContext {
  /** The key, spelled as in the `Idempotency-Key` header. */
  key: string | undefined;
  /** Whether the request has `Idempotency-Cancel: true`. */
  cancel?: boolean;
  /** How many calls share that key. More than one is refused. */
  calls?: number;
  /** Sets `Idempotent-Replayed`, `Retry-After` or `Link` on the response. */
  setHeader?: (name: string, value: string) => void;
}

type Fields = Record<string, string | string[] | undefined>;

/** What tRPC's adapters pass to `createContext`: fetch, those built on `node:http`, Fastify, WebSocket and Lambda. */
type AdapterOptions = { info?: RequestInfo } & (
  | { req: { headers: Headers }; resHeaders: Headers }
  | {
      req: { headers: Fields };
      res: { headersSent: boolean; setHeader(name: string, value: string): unknown };
    }
  | { req: { headers: Fields }; res: { sent: boolean; header(name: string, value: string): unknown } }
  | { req: { headers: Fields }; res: { readyState: number } }
  | { event: { headers?: Fields | null; multiValueHeaders?: Fields | null } }
);

/** Builds `ctx.idempotency` from the argument of `createContext`. */
export function idempotencyContext(options: AdapterOptions): IdempotencyContext {
  return watchKeyUse(fromAdapter(options), options.info);
}

function fromAdapter(options: AdapterOptions): IdempotencyContext {
  const calls = options.info?.calls.length;
  // Lambda gives a procedure no way to set a header. An error's body says all that its headers would.
  if ("event" in options)
    return { ...read({ ...options.event.multiValueHeaders, ...options.event.headers }), calls };
  if ("resHeaders" in options) {
    const { req, resHeaders } = options;
    return { ...read(Object.fromEntries(req.headers)), calls, setHeader: resHeaders.set.bind(resHeaders) };
  }

  const { req, res } = options;
  if (!req?.headers || !res) throw new Error(UNKNOWN_ADAPTER);
  // All the calls on a WebSocket share the headers of its first request, so a key there stands for none of them.
  if ("readyState" in res) return { ...read(req.headers), calls: Infinity };

  const setHeader = (name: string, value: string): void => {
    if (!("setHeader" in res)) res.header(name, value);
    // A streamed batch has sent its headers before any procedure runs.
    else if (!res.headersSent) res.setHeader(name, value);
  };
  return { ...read(req.headers), calls, setHeader };
}

/** API Gateway's first format keeps the client's own spelling of each name. */
function read(fields: Fields): Pick<IdempotencyContext, "key" | "cancel"> {
  const header = (wanted: string): string | undefined =>
    Object.entries(fields)
      .find(([name]) => name.toLowerCase() === wanted.toLowerCase())?.[1]
      ?.toString();
  return { key: header(KEY_HEADER), cancel: asksToCancel(header(CANCEL_HEADER)) };
}

const UNKNOWN_ADAPTER =
  "idempotencyContext needs the whole argument of createContext. With another adapter, return `idempotency: { key }`.";
