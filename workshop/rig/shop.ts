import { createTRPCClient, httpLink, isTRPCClientError, type TRPCClient } from "@trpc/client";
import { fetchRequestHandler } from "@trpc/server/adapters/fetch";
import type { PrismaClient } from "../../src/server/generated/client";
import { serveOnLoopback } from "../../src/server/http/loopback";
import { startLife, type Moment } from "./life";
import { createRouter, PLANTED_ERROR } from "./router";
import type { AfterOrder, Middleware, OrderInput, Router } from "./router";

export interface ShopOptions {
  idempotent: Middleware;
  afterOrder?: AfterOrder;
  crashAt?: Moment;
  /** Holds attempts at the door until this many have arrived, and lets them in together. */
  together?: number;
}

export interface Attempt {
  key: string | undefined;
  guest?: string;
  input?: OrderInput;
  procedure?: "create" | "sendGift";
}

/** What the caller heard. A status of 0 means nothing at all. */
export interface Answer {
  status: number;
  orderId?: string;
}

export interface Shop {
  client: (guest?: string, send?: typeof fetch) => TRPCClient<Router>;
  send: (attempt: Attempt) => Promise<Answer>;
  stop: () => Promise<void>;
}

export const TWO_MUGS: OrderInput = { mugs: 2, address: "1 Mill Lane" };

/** One server, over real HTTP. `onBug` hears of each error that is a 500 and was not planted. */
export async function startShop(
  db: PrismaClient,
  { idempotent, afterOrder, crashAt, together = 1 }: ShopOptions,
  onBug: (error: unknown) => void,
): Promise<Shop> {
  const life = startLife(db, crashAt);
  const router = createRouter(idempotent, life, afterOrder);
  const atTheDoor: (() => void)[] = [];

  const server = await serveOnLoopback((req) =>
    fetchRequestHandler({
      endpoint: "",
      req,
      router,
      async createContext() {
        await new Promise<void>((enter) => {
          if (atTheDoor.push(enter) >= together) atTheDoor.forEach((letIn) => letIn());
        });
        return { db: life.connect(), headers: req.headers, guestId: req.headers.get("Guest") ?? "" };
      },
      onError({ error }) {
        if (error.code === "INTERNAL_SERVER_ERROR" && error !== PLANTED_ERROR) onBug(error.cause ?? error);
      },
    }),
  );
  const stopped = life.ended.then(server.stop);

  const client: Shop["client"] = (guest = "first", send = fetch) =>
    createTRPCClient<Router>({
      links: [
        httpLink({
          url: server.url,
          fetch: send,
          headers: ({ op: { context } }) =>
            typeof context.idempotencyKey === "string"
              ? { Guest: guest, "Idempotency-Key": context.idempotencyKey }
              : { Guest: guest },
        }),
      ],
    });

  return {
    client,
    async send({ key, guest, input = TWO_MUGS, procedure = "create" }) {
      try {
        const order = await client(guest).order[procedure].mutate(input, {
          context: { idempotencyKey: key },
        });
        // A wrong middleware can answer with anything.
        return { status: 200, orderId: order?.id };
      } catch (error) {
        return { status: (isTRPCClientError<Router>(error) && error.data?.httpStatus) || 0 };
      }
    },
    stop() {
      life.end();
      return stopped;
    },
  };
}
