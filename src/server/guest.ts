import { createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { parse } from "cookie";
import type { Db } from "./db";

export const GUEST_COOKIE = "order_once_guest";

/** A token is `id.signature`. The id may be shown and stored; only the whole token lets anyone in. */
export interface Guests {
  issue(): { id: string; token: string };
  /** The id in a genuine token. */
  identify(token: string | undefined): string | undefined;
}

/** Signed tokens cost no query to check, and no row for each visitor who never buys. */
export async function loadGuests(db: Db): Promise<Guests> {
  const name = "guest-tokens";
  await db.secret.createMany({
    data: { name, value: randomBytes(32).toString("base64url") },
    skipDuplicates: true,
  });
  const { value: secret } = await db.secret.findUniqueOrThrow({ where: { name } });
  const tokenFor = (id: string): string =>
    `${id}.${createHmac("sha256", secret).update(id).digest("base64url")}`;

  return {
    issue() {
      const id = randomBytes(16).toString("base64url");
      return { id, token: tokenFor(id) };
    },
    identify(token = "") {
      const [id = ""] = token.split(".");
      const [given, genuine] = [Buffer.from(token), Buffer.from(tokenFor(id))];
      return given.length === genuine.length && timingSafeEqual(given, genuine) ? id : undefined;
    },
  };
}

/** A bearer token wins over the cookie, even a bad one: a script must not act as the browser around it. */
export function guestOf(headers: Pick<Headers, "get">, guests: Guests): string | undefined {
  const bearer = /^Bearer\b(.*)/i.exec(headers.get("Authorization") ?? "")?.[1]?.trim();
  const id = guests.identify(bearer ?? parse(headers.get("Cookie") ?? "")[GUEST_COOKIE]);
  // The cookie can change under an open page. Sent as the new guest, its retry would be a second order.
  const expected = headers.get("X-Guest-Id");
  return expected && expected !== id ? undefined : id;
}
