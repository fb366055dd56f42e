import { cookies } from "next/headers";
import { GUEST_COOKIE, identifyGuest } from "../server/guest";

/** The guest of a page that src/proxy.ts has seen, and so given a cookie. */
export async function pageGuest(): Promise<string> {
  const token = (await cookies()).get(GUEST_COOKIE)?.value;
  const guestId = identifyGuest(token);
  if (!guestId) throw new Error("This page has no guest. Add its path to the matcher in src/proxy.ts.");
  return guestId;
}
