import type { Pool } from "pg";
import { serveOnLoopback, type Listening } from "../../../server/http/loopback";
import { openLedger, type Ledger } from "./ledger";
import { createPaymentIntent, failure, newId, searchPaymentIntents } from "./payment-intents";
import { sendWebhook, type OnEvent, type WebhookEndpoint, type WebhookEvent } from "./webhooks";

export const SIMULATOR_KEY = "sk_test_simulator";

export interface Simulator extends Listening {
  ledger: Ledger;
}

/** A stand-in for Stripe on a loopback port of its own, so it is no public route and works with `LAB=off`. */
export async function startSimulator(pool: Pool, endpoint?: WebhookEndpoint): Promise<Simulator> {
  const ledger = await openLedger(pool);
  const stopped = new AbortController();
  const onEvent = endpoint && ((event: WebhookEvent) => void sendWebhook(endpoint, event, stopped.signal));
  const server = await serveOnLoopback((request) => simulate(ledger, request, onEvent));
  return {
    url: server.url,
    ledger,
    stop() {
      stopped.abort();
      return server.stop();
    },
  };
}

/** Answers one call to Stripe's API. Without `onEvent`, no webhook follows. */
export async function simulate(ledger: Ledger, request: Request, onEvent?: OnEvent): Promise<Response> {
  const response = await route(ledger, request, onEvent).catch(() =>
    failure(500, "The simulator could not reach its ledger.", { type: "api_error" }),
  );
  response.headers.set("Request-Id", newId("req"));
  return response;
}

async function route(ledger: Ledger, request: Request, onEvent?: OnEvent): Promise<Response> {
  if (!/^Bearer (sk|rk|rkcs)_test_/.test(request.headers.get("Authorization") ?? "")) {
    return failure(401, "Send a test key as a Bearer token.");
  }
  const url = new URL(request.url);
  const call = `${request.method} ${url.pathname}`;
  if (call === "POST /v1/payment_intents") return createPaymentIntent(ledger, request, onEvent);
  if (call === "GET /v1/payment_intents/search") return searchPaymentIntents(ledger, url);
  return failure(404, "The simulator only creates and searches PaymentIntents.");
}
