import { createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { parse } from "cookie";
import type { Db } from "./db";
import { shared } from "./shared";

export const GUEST_COOKIE = "order_once_guest";

const signing = shared("guest-secret", (): { secret?: string } => ({}));

/** The first start makes the secret that signs guests' tokens. Every process then reads the same one. */
export async function loadGuestSecret(db: Db): Promise<void> {
  const name = "guest-tokens";
  await db.secret.createMany({
    data: { name, value: randomBytes(32).toString("base64url") },
    skipDuplicates: true,
  });
  signing.secret = (await db.secret.findUniqueOrThrow({ where: { name } })).value;
}

/** A token is `id.signature`, so checking one costs no query, and a visitor who never buys costs no row. */
function tokenFor(id: string): string {
  if (!signing.secret)
    throw new Error("The guests' secret is not loaded: src/instrumentation.ts has not run.");
  return `${id}.${createHmac("sha256", signing.secret).update(id).digest("base64url")}`;
}

/** The id may be shown and stored. Only the whole token lets anyone act as the guest. */
export function issueGuest(): { id: string; token: string } {
  const id = randomBytes(16).toString("base64url");
  return { id, token: tokenFor(id) };
}

/** The id in a genuine token. */
export function identifyGuest(token = ""): string | undefined {
  const [id = ""] = token.split(".");
  const [given, genuine] = [Buffer.from(token), Buffer.from(tokenFor(id))];
  return given.length === genuine.length && timingSafeEqual(given, genuine) ? id : undefined;
}

/** The guest who sent a request. A bearer token, even a bad one, wins over the cookie: it skips the origin check. */
export function guestOf(headers: Pick<Headers, "get">): string | undefined {
  const bearer = /^Bearer\b(.*)/i.exec(headers.get("Authorization") ?? "")?.[1]?.trim();
  const id = identifyGuest(bearer ?? parse(headers.get("Cookie") ?? "")[GUEST_COOKIE]);
  // The cookie can change while a page is open. Keys belong to a guest, so that page's retry would order again.
  const expected = headers.get("X-Guest-Id");
  return expected && expected !== id ? undefined : id;
}
