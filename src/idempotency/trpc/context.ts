import { asksToCancel } from "../core/key";
import { CANCEL_HEADER, KEY_HEADER } from "../protocol";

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

type NodeRequest = { headers: Record<string, string | string[] | undefined> };

/** What tRPC's adapters pass to `createContext`: the fetch adapter, those built on `node:http`, and Fastify's. */
type AdapterOptions = { info?: { calls: readonly unknown[] } } & (
  | { req: { headers: Headers }; resHeaders: Headers }
  | { req: NodeRequest; res: { headersSent: boolean; setHeader(name: string, value: string): unknown } }
  | { req: NodeRequest; res: { sent: boolean; header(name: string, value: string): unknown } }
);

/** Builds `ctx.idempotency` from the argument of `createContext`. */
export function idempotencyContext(options: AdapterOptions): IdempotencyContext {
  const header = (name: string): string | undefined =>
    "resHeaders" in options
      ? (options.req.headers.get(name) ?? undefined)
      : options.req.headers[name.toLowerCase()]?.toString();

  function setHeader(name: string, value: string): void {
    if ("resHeaders" in options) options.resHeaders.set(name, value);
    else if (!("setHeader" in options.res)) options.res.header(name, value);
    // A streamed batch has sent its headers before any procedure runs.
    else if (!options.res.headersSent) options.res.setHeader(name, value);
  }

  const cancel = asksToCancel(header(CANCEL_HEADER));
  return { key: header(KEY_HEADER), cancel, calls: options.info?.calls.length, setHeader };
}
