/** The headers of every API response, from tRPC or from a JSON route. */
export function standardHeaders(status: number | undefined): Record<string, string> {
  return {
    "Cache-Control": "no-store",
    ...(status === 401 && { "WWW-Authenticate": "Bearer" }),
    // The rest of the body is never read, so the connection cannot carry another request.
    ...(status === 413 && { Connection: "close" }),
  };
}
