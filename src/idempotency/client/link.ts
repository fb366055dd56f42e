import {
  httpLink,
  TRPCClientError,
  type HTTPLinkOptions,
  type Operation,
  type OperationResultEnvelope,
  type TRPCLink,
} from "@trpc/client";
import type { AnyTRPCRouter } from "@trpc/server";
import { observable, observableToPromise } from "@trpc/server/observable";
import { CANCEL_HEADER, KEY_HEADER } from "../protocol";
import { SubmissionError } from "./error";
import { isObject } from "./same";
import { createSubmission } from "./submission";

/** The options of `httpLink`, and two more. */
export type IdempotencyLinkOptions<Router extends AnyTRPCRouter> = HTTPLinkOptions<
  Router["_def"]["_config"]["$types"]
> & {
  /**
   * Paths of mutations, such as `"cart.addOne"`. Each call of one gets a new key, and is retried with it.
   * A double click is two calls: to make it count once, use `useIdempotentMutation`.
   */
  keyed?: readonly string[];
  /** The server's `retentionMs`, if you have changed it. */
  retentionMs?: number;
};

/**
 * Sends each call that has a key, or whose path is in `keyed`, as a request of its own with the key in its header.
 * Other calls pass on to the next link. Put it before your batch link, with the same options.
 */
export function idempotencyLink<Router extends AnyTRPCRouter = AnyTRPCRouter>(
  options: IdempotencyLinkOptions<Router>,
): TRPCLink<Router> {
  type Answer = OperationResultEnvelope<unknown, TRPCClientError<Router>>;

  return (runtime) => (call) => {
    let body: RequestInit["body"];

    function sendOnce(op: Operation): ReturnType<typeof call.next> {
      let response: unknown;
      const sendWithKey = async (url: string, init: RequestInit): Promise<unknown> => {
        const headers = new Headers(init.headers);
        headers.set(KEY_HEADER, op.context.idempotencyKey as string);
        if (op.context.idempotencyCancel) headers.set(CANCEL_HEADER, "true");
        // A retry sends the first attempt's bytes, even if the caller has changed its input object since.
        body ??= init.body;
        return (response = await (options.fetch ?? fetch)(url, { ...init, headers, body }));
      };
      const link = httpLink<Router>({ ...options, fetch: sendWithKey });

      return observable((observer) =>
        link(runtime)({ ...call, op }).subscribe({
          ...observer,
          error(error) {
            // tRPC drops the response when its body is not JSON, and with it a gateway's Retry-After.
            error.meta = { response, ...error.meta };
            observer.error(error);
          },
        }),
      );
    }

    const { op } = call;
    if (typeof op.context.idempotencyKey === "string") return sendOnce(op);
    if (op.type !== "mutation" || !options.keyed?.includes(op.path)) return call.next(op);

    return observable((observer) => {
      refuseFiles(op.input, "input");
      op.signal?.throwIfAborted();
      const fail = (error: unknown): void => observer.error(TRPCClientError.from(error as Error));
      op.signal?.addEventListener("abort", () => fail(op.signal?.reason));

      let left = false;
      const { submit, getState } = createSubmission<void, Answer>({
        name: op.path,
        storage: "memory",
        retentionMs: options.retentionMs,
        // Once the caller has left, an attempt that is never answered ends the retries.
        mutate: (_, attempt) =>
          left
            ? new Promise(() => {})
            : observableToPromise(
                sendOnce({ ...op, ...attempt, context: { ...op.context, ...attempt.context } }),
              ),
        onPending: (_, outcome) =>
          void outcome.then(
            (answer) => {
              observer.next(answer);
              observer.complete();
            },
            // Call sites read `error.data`, so when the retries run out they get the last attempt's error.
            (error) => fail((getState() as { error?: unknown }).error ?? error),
          ),
      });
      submit();
      return () => (left = true);
    });
  };
}

/** JSON would send a file as `{}`, and the server could not tell that anything is missing. */
function refuseFiles(value: unknown, path: string): void {
  if (value instanceof Blob) throw new SubmissionError("unsavable", `${path} is a file.`);
  if (isObject(value))
    for (const [name, field] of Object.entries(value)) refuseFiles(field, `${path}.${name}`);
}
