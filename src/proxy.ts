import { NextResponse, type NextRequest } from "next/server";
import { runningApp } from "./lab/running-app";
import { GUEST_COOKIE } from "./server/guest";

/** The longest that browsers allow. */
const COOKIE_SECONDS = 400 * 24 * 60 * 60;

/** Makes the guest as the page loads. If the first click made it, a double click would make two. */
export function proxy(request: NextRequest): NextResponse {
  const { guests } = runningApp().services;
  const response = NextResponse.next();
  if (guests.identify(request.cookies.get(GUEST_COOKIE)?.value)) return response;

  response.cookies.set(GUEST_COOKIE, guests.issue().token, {
    httpOnly: true,
    sameSite: "lax",
    secure: request.nextUrl.protocol === "https:",
    maxAge: COOKIE_SECONDS,
  });
  return response;
}

export const config = { matcher: ["/", "/inbox"] };
