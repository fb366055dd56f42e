import { NextResponse, type NextRequest } from "next/server";
import { env } from "./server/env";
import { GUEST_COOKIE, identifyGuest, issueGuest } from "./server/guest";

/** The longest that browsers keep a cookie. */
const COOKIE_SECONDS = 400 * 24 * 60 * 60;

/** Gives a new visitor a guest's cookie as the page loads. If ordering made it, a double click would make two guests. */
export function proxy(request: NextRequest): NextResponse {
  const response = NextResponse.next();
  if (identifyGuest(request.cookies.get(GUEST_COOKIE)?.value)) return response;

  response.cookies.set(GUEST_COOKIE, issueGuest().token, {
    httpOnly: true,
    sameSite: "lax",
    secure: (env.PUBLIC_URL ?? request.nextUrl.protocol).startsWith("https:"),
    maxAge: COOKIE_SECONDS,
  });
  return response;
}

export const config = { matcher: ["/", "/inbox"] };
