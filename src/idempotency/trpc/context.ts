import { KEY_HEADER } from "../protocol";

/** What the middleware reads from `ctx.idempotency`. A server-side caller passes just `{ key }`. */
export interface IdempotencyContext {
  /** The key, spelled as in the `Idempotency-Key` header. */
  key: string | undefined;
  /** How many calls share that key. More than one is refused. */
  calls?: number;
  /** Sets `Idempotent-Replayed` or `Retry-After` on the response. */
  setHeader?: (name: string, value: string) => void;
}

type NodeHeaders = Record<string, string | string[] | undefined>;

/** What tRPC's adapters pass to `createContext`: the fetch adapter first, then those built on `node:http`. */
type AdapterOptions = { info?: { calls: readonly unknown[] } } & (
  | { req: { headers: Headers }; resHeaders: Headers }
  | {
      req: { headers: NodeHeaders };
      res: { headersSent: boolean; setHeader(name: string, value: string): unknown };
    }
);

/** Builds `ctx.idempotency` from the argument of `createContext`. */
export function idempotencyContext(options: AdapterOptions): IdempotencyContext {
  const calls = options.info?.calls.length;
  if ("resHeaders" in options) {
    const key = options.req.headers.get(KEY_HEADER) ?? undefined;
    return { key, calls, setHeader: (name, value) => options.resHeaders.set(name, value) };
  }
  const key = options.req.headers[KEY_HEADER.toLowerCase()]?.toString();
  // A streamed batch has sent its headers before any procedure runs.
  return {
    key,
    calls,
    setHeader: (name, value) => options.res.headersSent || options.res.setHeader(name, value),
  };
}
