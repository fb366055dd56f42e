/** Next's `redirect()` throws, though it means that all went well. Its digest is `NEXT_REDIRECT;type;url;status;`. */
export function readRedirect(error: unknown): { digest: string; url: string; status: number } | undefined {
  const digest = String((error as { digest?: unknown } | undefined)?.digest);
  const [, url, status] = /^NEXT_REDIRECT;\w+;(.*);(\d+);$/s.exec(digest) ?? [];
  return url === undefined ? undefined : { digest, url, status: Number(status) };
}
