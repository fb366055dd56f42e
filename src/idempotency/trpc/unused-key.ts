/** Notices a mutation that is sent a key and never reads it, which means that it lacks the middleware. */
import { ignoresKey, KEY_USED_HEADER } from "../protocol";

/** The part of `createContext`'s `info` that says what the request calls. */
export interface RequestInfo {
  calls: readonly unknown[];
  type?: string;
  isBatchCall?: boolean;
  signal?: AbortSignal;
}

/** A check before the middleware, such as a sign-in, would have answered within this time. */
const SLOW_MS = 5000;

type Context = { key: string | undefined; setHeader?: (name: string, value: string) => void };

export function watchKeyUse(context: Context, info: RequestInfo | undefined): Context {
  let { key } = context;
  if (!key || info?.type !== "mutation" || info.isBatchCall) return context;
  const startedAt = performance.now();
  let isUsed = false;

  // The link logs an error for a success that still has this value.
  context.setHeader?.(KEY_USED_HEADER, "false");
  // The link never sees the answer of a procedure that outlasts `attemptMs`, so the server must speak up.
  info.signal?.addEventListener("abort", () => {
    if (isUsed || performance.now() - startedAt < SLOW_MS) return;
    console.error(ignoresKey((info.calls[0] as { path: string }).path));
  });

  return {
    ...context,
    get key() {
      if (!isUsed) context.setHeader?.(KEY_USED_HEADER, "true");
      isUsed = true;
      return key;
    },
    set key(value) {
      key = value;
    },
  };
}
