/** Next's `redirect()` throws, though it means that all went well. Its digest is `NEXT_REDIRECT;type;url;status;`. */
export function readRedirect(error: unknown): { digest: string; url: string; status: number } | undefined {
  const digest = String((error as { digest?: unknown } | undefined)?.digest);
  const [, url, status] = /^NEXT_REDIRECT;\w+;(.*);(\d+);$/s.exec(digest) ?? [];
  return url === undefined ? undefined : { digest, url, status: Number(status) };
}

/** Not `instanceof`, since Hono's Node server replaces the global class. */
export const isResponse = (value: unknown): value is Response =>
  Object.prototype.toString.call(value) === "[object Response]";

/** Knows Next's redirect, tRPC's, and those with a status: a Response, Hono's HTTPException and SvelteKit's. */
export function isRedirect(thrown: unknown): boolean {
  const { status, location, message, args, getResponse } = Object(thrown) as Record<string, unknown>;
  if (Array.isArray(args) && String(message).startsWith("Redirect error to")) return true;
  const isAnswer = isResponse(thrown) || typeof getResponse === "function" || typeof location === "string";
  return readRedirect(thrown) !== undefined || (isAnswer && Number(status) >= 200 && Number(status) < 400);
}

/**
 * Replaces a redirect that is thrown out of work which is being rolled back. The framework would follow it, and the
 * person would land on "thank you" with nothing saved. The redirect is not kept as the cause, where Next looks too.
 */
export function withoutRedirect(thrown: unknown): unknown {
  if (!isRedirect(thrown) && !isRedirect((thrown as Error | undefined)?.cause)) return thrown;
  return new Error(
    "A redirect was thrown inside keyed work, which rolls it back, so nothing was stored. " +
      "Return from the work or the nested transaction first, and redirect after that.",
  );
}
