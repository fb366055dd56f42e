import { AsyncResource } from "node:async_hooks";
import type { IncomingMessage, ServerResponse } from "node:http";
import { finished } from "node:stream";
import type { NextFunction, Request, Response as ExpressResponse } from "express";
import { Drafts } from "../fetch/drafts";
import { replacementsFor, restorerOf } from "../fetch/earlier-state";
import type { Body } from "../fetch/request";
import { keyedRoute, passesThrough, type RouteOptions } from "../fetch/route";
import { KEY_HEADER } from "../protocol";
import { Following } from "./handlers";
import { appStateOf, bodyOf, headOf, requestForRun, SharedChanges } from "./request";
import { draftOf, MEMBERS, send, unwrapperOf } from "./response";

/** Options of {@link idempotent}. `scope` gets Express's request. */
export type IdempotentOptions<Tx> = RouteOptions<Tx, Request>;

/** Typed as Express's own parsers are, so that it changes nothing that is inferred for the route. */
type Middleware = (
  request: IncomingMessage,
  response: ServerResponse,
  next: (error?: unknown) => void,
) => void;

/**
 * An Express middleware that runs the rest of the route once for each `Idempotency-Key`, and replays its response
 * after that. The transaction is `res.locals.db`. A replay skips everything after it, so authorise before it.
 *
 * @example
 * app.post("/orders", express.json(), idempotent({ store, scope: (request) => request.user.id }), placeOrder);
 */
export function idempotent<Tx>(options: IdempotentOptions<Tx>): Middleware {
  const serve = keyedRoute(options);

  async function answer(request: Request, response: ExpressResponse, following: Following): Promise<void> {
    const [earlier, { locals, statusCode }] = [response.getHeaders(), response];
    const bodyWasUnread = !request.readableDidRead;
    const drafts = new Drafts().divert(response, MEMBERS);
    // A session is saved whatever becomes of the transaction, so a rolled-back run's changes to it must be undone.
    const restoreSession = restorerOf((request as { session?: Record<string, unknown> }).session ?? {});
    let replacedFields: () => object, replacedLocals: () => object, unwrapResponse: () => void;
    const shared = new SharedChanges(request);
    let latest: ServerResponse | undefined;

    const run = (db: Tx, body: Body): Promise<Response> =>
      new Promise((resolve, reject) => {
        const isRepeat = latest !== undefined;
        if (isRepeat) {
          following.rewind();
          restoreSession();
          shared.undo();
          unwrapResponse();
        } else {
          // Noted only now, since `scope` may have added to the request.
          replacedFields = replacementsFor(appStateOf(request), "req");
          replacedLocals = replacementsFor(locals, "res.locals");
          unwrapResponse = unwrapperOf(response);
        }
        const own = requestForRun(
          request,
          bodyWasUnread ? body : undefined,
          isRepeat ? replacedFields() : {},
        );
        function answered(answer: Response): void {
          if (following.searching && !drafts.own) return reject(new Error(LEFT_THE_WORK));
          if (draft === latest) shared.copyFrom(own);
          resolve(answer);
        }
        const draft = (latest = draftOf(response, own, earlier, answered));
        Object.assign(draft, { statusCode, locals: { ...locals, ...(isRepeat && replacedLocals()), db } });

        function fail(error: Error): void {
          if (draft === latest) shared.copyFrom(own);
          if (!draft.writableEnded) return reject(error);
          // The answer stands, as it does without a key. Express would close the connection before it was sent.
          finished(response, () => draft === latest && following.passOn(error));
        }

        async function callHandler(index: number, signal?: unknown): Promise<void> {
          const { handler, routing } = await following.at(index, signal);
          const next: NextFunction = (passed?: unknown) => {
            if (passed && passed !== "route" && passed !== "router") return fail(passed as Error);
            // A run that has been replaced must not move Express on.
            if (draft !== latest) return;
            shared.copyFrom(own);
            const goOn = (): void => void callHandler(index + 1, passed || undefined).catch(fail);
            // After a middleware that lost the async context, an ambient client would leave the transaction.
            if (drafts.own === draft) goOn();
            else context.runInAsyncScope(goOn);
          };
          // Express 5 points the response at the real request when it enters a mounted app.
          Object.assign(draft, { req: own });
          // Awaited, since Express 4 would leave the rejection of a `step` to end the process.
          await handler(Object.assign(own, routing, { next }), response, next);
        }

        const context = drafts.start(draft, () => new AsyncResource("idempotent"));
        context.runInAsyncScope(() => void callHandler(0).catch(fail));
      });

    const read = (maxBytes: number): Promise<Body | undefined> => bodyOf(request, maxBytes);
    let sent: Response | undefined;
    try {
      sent = await serve(request, { request: headOf(request), read, run });
    } finally {
      drafts.end();
      // An error page or an earlier logger may read what the run has put in `res.locals`, but not its transaction.
      const runLocals = Object.entries((latest as ExpressResponse | undefined)?.locals ?? {});
      Object.assign(locals, Object.fromEntries(runLocals.filter(([name]) => name !== "db")));
      // A run's changes to the session stay only if its own answer is sent, such as a 400 with a message for a form.
      if (latest && sent?.status !== latest.statusCode) restoreSession();
    }
    await send(sent, response);
  }

  return (incoming, response, next) => {
    const request = incoming as Request;
    const isOnGetRoute = (request.route as { methods?: { get?: true } } | undefined)?.methods?.get === true;
    if (passesThrough(request.method, request.get(KEY_HEADER), isOnGetRoute)) return next();
    const following = new Following(request, next);
    // A falsy error would send Express on to the handler, unprotected.
    answer(request, response as ExpressResponse, following).catch((error: unknown) =>
      following.passOn(error || new Error("The keyed route failed with no error.")),
    );
  };
}

const LEFT_THE_WORK =
  "Code that awaited `idempotent` answered from outside its transaction. Pass the middleware to Express itself.";
