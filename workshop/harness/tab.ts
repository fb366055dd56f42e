import { createTRPCClient, httpLink, type TRPCLink } from "@trpc/client";
import { tap } from "@trpc/server/observable";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Checkout, Page, Status, Submission } from "../kit";
import type { Attempt } from "./attempt";
import { clock, stopClock } from "./clock";
import { forever } from "./connections";
import { NeverFinished } from "./failure";
import type { Harness, Shop } from "./harness";
import type { Loaded } from "./load";
import type { OrderInput, Router } from "./router";

/** A browser tab that runs the file under test, on a network that loses what it is told to. */
export interface Tab {
  /** Loads the page again. Only `saved` survives. */
  reload: () => Promise<void>;
  submit: (input: OrderInput) => Promise<Status>;
  /** Clicks, and resolves once the server has the request. The page never hears the answer. */
  submitAndLeave: (input: OrderInput) => Promise<void>;
  startAnother: () => Promise<void>;
  hasSaved: () => boolean;
  /** How many more requests the network will lose on their way to the server. */
  requestsToLose: number;
  /** How many more answers it will lose. Their requests do reach the server. */
  answersToLose: number;
  attempts: Attempt[];
  /** The time from each attempt to the next. */
  pausesMs: number[];
}

const MOST_ATTEMPTS = 20;

export async function openTab(harness: Harness, shop: Shop): Promise<Tab> {
  stopClock();
  let stored: Submission | undefined;
  let page: Loaded | undefined;
  let checkout: Checkout;
  let leave: (() => void) | undefined;
  let [sent, inFlight, lastSentAt] = [0, 0, 0];

  const network: typeof fetch = async (url, init) => {
    if (++sent > MOST_ATTEMPTS) {
      const seen = `Still retrying after ${MOST_ATTEMPTS} attempts: a server in trouble would never get a rest.`;
      harness.fail(new NeverFinished(seen, 'Retry a few times, and then return "unknown".'));
      // An error would only be retried. Silence is the one way to stop the loop.
      return forever();
    }
    if (sent > 1) {
      const pauseMs = Date.now() - lastSentAt;
      tab.pausesMs.push(pauseMs);
      if (pauseMs > 0) harness.events.push(`The page waits ${pauseMs} ms.`);
    }
    lastSentAt = Date.now();

    const request = new Request(url, init);
    if (tab.requestsToLose-- > 0) {
      const key = request.headers.get("Idempotency-Key") ?? undefined;
      const input = (await request.json()) as OrderInput;
      const unseen = { server: 0, statements: [], ranResolver: false, status: 0 };
      const attempt: Attempt = { key, input, guest: "first", lost: "request", ...unseen };
      tab.attempts.push(attempt);
      harness.events.push(attempt);
      throw new TypeError("Failed to fetch");
    }

    const [attempt, response] = await shop.receive(request);
    tab.attempts.push(attempt);
    if (leave) {
      attempt.lost = "answer";
      inFlight--;
      leave();
      return forever();
    }
    if (response && tab.answersToLose-- <= 0) return response;
    attempt.lost = "answer";
    // A lost answer looks like a dropped connection, or like a gateway that gave up.
    if (sent % 2 === 0) return new Response("Gateway Timeout", { status: 504 });
    throw new TypeError("Failed to fetch");
  };

  const countInFlight: TRPCLink<Router> =
    () =>
    ({ op, next }) => {
      harness.noteWait();
      inFlight++;
      return next(op).pipe(tap({ next: () => inFlight--, error: () => inFlight-- }));
    };
  const client = createTRPCClient<Router>({
    links: [
      countInFlight,
      httpLink({
        url: "http://shop.invalid",
        fetch: network,
        headers: ({ op: { context } }) =>
          context.idempotencyKey == null ? {} : { "Idempotency-Key": String(context.idempotencyKey) },
      }),
    ],
  });

  const tab: Tab = {
    requestsToLose: 0,
    answersToLose: 0,
    attempts: [],
    pausesMs: [],

    async reload() {
      if (page) harness.events.push("The page is reloaded.");
      page?.unload();
      page = await harness.load();
      checkout = page.get<(page: Page) => Checkout>("createCheckout")({
        client,
        saved: {
          get: () => structuredClone(stored),
          set: (submission) => void (stored = structuredClone(submission)),
          clear: () => (stored = undefined),
        },
        sleep(ms) {
          harness.noteWait();
          return new Promise((resolve) => clock.setTimeout(() => resolve(), Math.ceil(ms)));
        },
      });
    },

    async submit(input) {
      const clicked = page;
      let settled = false;
      const status = Promise.resolve(checkout.submit({ ...input })).finally(() => (settled = true));
      // The clock moves only while the page waits for nothing else, so a pause that nobody awaits takes no time.
      const moveClock = async (): Promise<never> => {
        for (await nextTurn(); !settled && page === clicked && harness.isRunning(); await nextTurn()) {
          if (inFlight === 0) clock.next();
        }
        return forever();
      };
      return Promise.race([status, moveClock()]);
    },

    async submitAndLeave(input) {
      await Promise.race([new Promise<void>((resolve) => (leave = resolve)), tab.submit(input)]);
      leave = undefined;
    },

    startAnother: async () => checkout.startAnother(),
    hasSaved: () => stored !== undefined,
  };
  await tab.reload();
  return tab;
}
