/**
 * Express's `next` moves on for good, and gives an error straight to the app's error handlers. A keyed route needs
 * to run again, and to roll back before an error page is made. So Express still finds each handler that follows
 * the middleware, but hands it over here, where it is remembered and called.
 */
import type { Application, NextFunction, Request, Response } from "express";

type Handler = (request: Request, response: Response, next: NextFunction) => unknown;

/** An entry in the stack of a router or a route. Express 4 and 5 have no public way to one. */
interface Layer {
  handle: Handler & { stack?: object[] };
  route?: unknown;
}

/** A handler that Express found, and what Express would have given it. */
export interface Found {
  handler: Handler;
  routing: Pick<Request, "url" | "baseUrl" | "params" | "route">;
  next: NextFunction;
}

/** The keyed requests that are waiting for Express to find their next handler. Others pass untouched. */
const waiting = new WeakMap<Request, (found: Found) => void>();
const KEYED = Symbol("keyed");
const intercepted = new WeakSet<object>();

function intercept(app: Application | undefined): void {
  const { stack } = ((app as { _router?: unknown } | undefined)?._router ??
    app?.router ??
    {}) as Layer["handle"];
  const layers = Object.getPrototypeOf(stack?.[0] ?? {}) as Record<string, Handler>;
  if (intercepted.has(layers)) return;
  const method = ["handleRequest", "handle_request"].find((name) => name in layers);
  if (!method)
    throw new Error("This `idempotent` is a middleware for Express 4 and 5, and this app is neither.");

  const original = layers[method]!;
  layers[method] = function (this: Layer, request, response, next) {
    const take = waiting.get(request);
    const { handle: handler, route } = this;
    // A route or a router only leads to further layers, and Express itself passes over an error handler.
    const leadsOn = () => route || handler.stack?.[0] instanceof this.constructor || handler.length > 3;
    if (!take || leadsOn()) return original.call(this, request, response, next);
    waiting.delete(request);
    const { url, baseUrl, params } = request;
    take({ handler, routing: { url, baseUrl, params, route: request.route as unknown }, next });
  };
  intercepted.add(layers);
}

/** The handlers after the middleware, as far as any run of one request has come. */
export class Following {
  private readonly found: { signal: unknown; handler: Promise<Found> }[] = [];

  constructor(
    private readonly request: Request,
    /** Express's own `next`, from the last handler that it found. An error goes on through it. */
    public next: NextFunction,
  ) {
    // A run's request inherits from the real one.
    if (KEYED in request)
      throw new Error("This request has met `idempotent` twice. Keep one before each route.");
    Object.assign(request, { [KEYED]: true });
    intercept(request.app);
  }

  /** The handler at `index`. `signal` is what the one before it passed to `next`: nothing, "route" or "router". */
  async at(index: number, signal?: unknown): Promise<Found> {
    const entry = (this.found[index] ??= { signal, handler: this.find(signal) });
    if (entry.signal === signal) return entry.handler;
    throw new Error("A keyed route ran again and took another way through `next`, so nothing was stored.");
  }

  private async find(signal: unknown): Promise<Found> {
    const found = await new Promise<Found>((resolve) => {
      waiting.set(this.request, resolve);
      this.next(signal);
    });
    this.next = found.next;
    return found;
  }
}
