import { randomUUID } from "node:crypto";
import { logUnexpected } from "../../server/errors";
import { serveOnLoopback } from "../../server/http/loopback";
import { serveTrpc } from "../../server/http/trpc-handler";
import type { OrderInput } from "../../shop/input";
import { checkThenAct } from "../variants/check-then-act";
import type { VariantId } from "../variants/names";
import { pageKey, type Tab } from "../variants/page-key";
import { placeholder, purgePlaceholders } from "../variants/placeholder";
import { protectedShop } from "../variants/protected";
import { unprotected } from "../variants/unprotected";
import type { Variant } from "../variants/variant";
import { Attempt, ATTEMPT_HEADER, ENDPOINT, type Fault, type Script } from "./attempt";
import { newGate } from "./gate";
import { attemptServices, withProbe, type Services } from "./probe";
import type { KeyRow } from "./run";
import { backdateKeys } from "./tables";

/** One request of a scenario. Unless it says otherwise, it has the same guest, key and input as the rest. */
export interface Cue {
  label: string;
  key?: string;
  quantity?: number;
  otherGuest?: boolean;
  fault?: Fault;
}

/** What a scenario can do. */
export interface Stage {
  /** Sends a request, and waits until the server has finished with it. True if an order came back. */
  send(cue: Cue): Promise<boolean>;
  /** Holds the first request just short of its order, until each twin has got as far as it can. */
  overlap(first: Cue, twins: Cue[]): Promise<void>;
  newKey(): string;
  /** Loads the checkout page, always in the same tab, and gives the key that its button sends. */
  loadPage(): Promise<string>;
  /** The server forgets what it had in memory. */
  restart(): void;
  /** Moves this run's keys past their retention. */
  passADay(): Promise<void>;
}

export interface Cast {
  variant: VariantId;
  guest: Script["guest"];
  otherGuest: Script["guest"];
  productId: string;
}

const VARIANTS: Record<VariantId, Variant> = {
  unprotected,
  "check-then-act": checkThenAct,
  placeholder,
  protected: protectedShop,
};

/** They differ, so that an answer sent to the wrong guest can be seen for what it is. */
const CUSTOMER = { name: "One guest", email: "one@example.com", address: "1 Retry Road" };
const OTHER_CUSTOMER = { name: "Another guest", email: "another@example.com", address: "2 Replay Row" };

const basket = (productId: string, { quantity = 1, otherGuest }: Cue): OrderInput => ({
  items: [{ productId, quantity }],
  customer: otherGuest ? OTHER_CUSTOMER : CUSTOMER,
  paymentMethod: "pm_card_visa",
});

/** Plays a scenario against a server of its own, so that its faults can reach nobody else. */
export async function perform(
  services: Services,
  { variant, guest, otherGuest, productId }: Cast,
  play: (stage: Stage) => Promise<void>,
): Promise<{ attempts: Attempt[]; keyRows: KeyRow[] }> {
  const attempts: Attempt[] = [];
  const sharedKey = randomUUID();
  const tab: Tab = new Map();
  const ours = () => ({
    guestIds: [guest.id, otherGuest.id],
    keys: attempts.map(({ script }) => script.key),
  });
  let running = VARIANTS[variant]();

  const server = await serveOnLoopback(async (request) => {
    const attempt = attempts[Number(request.headers.get(ATTEMPT_HEADER) ?? NaN)];
    if (!attempt) return new Response(null, { status: 404 });
    // Only a failure that the lab did not cause is worth a line in the shop's log.
    const onError: typeof logUnexpected = (error) => void (attempt.has("crashed") || logUnexpected(error));
    return attemptServices
      .run(withProbe(services, attempt.probe), () => serveTrpc(ENDPOINT, running.router, request, onError))
      .finally(attempt.served.open);
  });

  function begin(cue: Cue, more?: Partial<Script>): { attempt: Attempt; ended: Promise<void> } {
    const { label, fault, key = sharedKey } = cue;
    const sender = cue.otherGuest ? otherGuest : guest;
    const attempt = new Attempt({
      label,
      fault,
      key,
      guest: sender,
      input: basket(productId, cue),
      ...more,
    });
    return { attempt, ended: attempt.send(server.url, attempts.push(attempt) - 1) };
  }

  try {
    await play({
      async send(cue) {
        const { attempt, ended } = begin(cue);
        await ended;
        return attempt.order !== undefined;
      },
      async overlap(first, twins) {
        const gate = newGate();
        const leader = begin(first, { heldUntil: gate.opened });
        await Promise.race([leader.attempt.parked.opened, leader.ended]);
        const followers = twins.map((cue) => begin(cue, { heldUntil: gate.opened, twin: true }));
        void Promise.all(followers.map(({ attempt }) => attempt.parked.opened)).then(gate.open);
        await Promise.all([leader, ...followers].map(({ ended }) => ended));
      },
      newKey: () => randomUUID(),
      loadPage: () => pageKey(variant, tab),
      restart: () => void (running = VARIANTS[variant]()),
      async passADay() {
        await backdateKeys(services.db, ours());
        await purgePlaceholders(services.db);
      },
    });
    return { attempts, keyRows: await running.keyRows(services.db, ours()) };
  } finally {
    await server.stop();
  }
}
