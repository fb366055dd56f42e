import type { TRPCClient } from "@trpc/client";
import { Failure } from "./failure";
import type { Rig } from "./rig";
import type { OrderInput, Router } from "./router";
import type { Shop } from "./shop";

/** One intention to buy: a key, and the input frozen with it. */
export interface Submission {
  key: string;
  input: OrderInput;
}

/** What the browser gives to a checkout. */
export interface Page {
  /** Sends `context.idempotencyKey` as the `Idempotency-Key` header. */
  client: TRPCClient<Router>;
  /** Survives a reload, as `sessionStorage` does. */
  saved: { get(): Submission | undefined; set(submission: Submission): void; clear(): void };
  /** A pause. The checks note it and do not wait. */
  sleep: (ms: number) => Promise<void>;
}

/** With "unknown" there may be an order, and there may not. */
export type Status = "placed" | "rejected" | "unknown";

export interface Checkout {
  /** A click on "Place order". */
  submit: (input: OrderInput) => Promise<Status>;
  /** A click on "Place another order". */
  startAnother: () => void;
}

export interface Tab {
  /** Loads the page, or reloads it. */
  open: () => Promise<Checkout>;
  /** How many more answers the network will lose. Their requests do reach the server. */
  answersToLose: number;
  attempts: number;
  pausesMs: number[];
}

const MOST_ATTEMPTS = 20;

export function createTab(rig: Rig, shop: Shop): Tab {
  let stored: Submission | undefined;
  let giveUp: (failure: Failure) => void;
  const runaway = new Promise<never>((_, reject) => (giveUp = reject));

  const network: typeof fetch = async (...request) => {
    if (++tab.attempts > MOST_ATTEMPTS) {
      giveUp(
        new Failure(
          `Still retrying after ${MOST_ATTEMPTS} attempts: a server in trouble would never get a rest.`,
          'Retry a few times, and then return "unknown".',
        ),
      );
      // An error would only be retried. Silence is the one way to stop the loop.
      return new Promise(() => {});
    }
    const response = await fetch(...request);
    if (tab.answersToLose-- > 0) throw new TypeError("Failed to fetch");
    return response;
  };

  const tab: Tab = {
    answersToLose: 0,
    attempts: 0,
    pausesMs: [],
    async open() {
      const createCheckout = await rig.load<(page: Page) => Checkout>("createCheckout");
      const checkout = createCheckout({
        client: shop.client("first", network),
        saved: {
          get: () => structuredClone(stored),
          set: (submission) => (stored = structuredClone(submission)),
          clear: () => (stored = undefined),
        },
        sleep: (ms) => Promise.resolve(void tab.pausesMs.push(ms)),
      });
      return { ...checkout, submit: (input) => Promise.race([checkout.submit(input), runaway]) };
    },
  };
  return tab;
}
