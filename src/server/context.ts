import { idempotencyContext, type IdempotencyContext } from "../idempotency/trpc";
import { guestOf } from "./guest";
import type { Services } from "./services";

export interface Context extends Services {
  guestId: string | undefined;
  idempotency: IdempotencyContext | undefined;
}

export interface Exchange {
  req: Request;
  resHeaders: Headers;
  info?: { calls: readonly unknown[] };
}

export function createContext(services: Services, exchange: Exchange): Context {
  const guestId = guestOf(exchange.req.headers, services.guests);
  return { ...services, guestId, idempotency: idempotencyContext(exchange) };
}
