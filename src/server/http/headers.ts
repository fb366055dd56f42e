/** What every API answer says, whichever door it leaves by. */
export function standardHeaders(status: number | undefined): Record<string, string> {
  return {
    "Cache-Control": "no-store",
    ...(status === 401 && { "WWW-Authenticate": "Bearer" }),
    // The rest of the body is never read, so the connection cannot carry another request.
    ...(status === 413 && { Connection: "close" }),
  };
}
