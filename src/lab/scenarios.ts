// The page, the terminal and the tests all run these same definitions.
import type { Fault } from "./run/attempt";
import type { Expectation } from "./run/judge";
import type { Stage } from "./run/stage";

export interface Scenario extends Expectation {
  title: string;
  story: string;
  /** What is not real in it, if anything. */
  simulated?: string;
  /** It takes every database connection, so such runs go one at a time. */
  fillsPool?: boolean;
  /** Its charges go through the gateway that loses the provider's first answer. */
  losesCharge?: boolean;
  play: (stage: Stage) => Promise<void>;
}

const STORM = 50;

const CRASH =
  "The crash is a thrown error, after which the server's memory is wiped. A real one would send no 500.";

async function crashAndRetry(stage: Stage, fault: Fault): Promise<void> {
  await stage.send({ label: "First try", fault });
  stage.restart();
  if (!(await stage.send({ label: "Retry" }))) await stage.send({ label: "Second retry" });
}

const scenarios = {
  "double-click": {
    title: "Double click",
    story: "The shopper clicks twice. The second request arrives while the first is still running.",
    expectedOrders: 1,
    play: (stage) => stage.overlap({ label: "First click" }, [{ label: "Second click" }]),
  },
  "lost-answer": {
    title: "The answer is lost",
    story: "The order is placed, but the connection drops before the answer arrives. The client retries.",
    expectedOrders: 1,
    async play(stage) {
      await stage.send({ label: "First try", fault: "lose-answer" });
      await stage.send({ label: "Retry" });
    },
  },
  "client-timeout": {
    title: "The client times out",
    story: "The client gives up on a slow server and retries. The server is still working on the first try.",
    simulated: "No clock runs out: the lab holds the first try and closes its connection.",
    expectedOrders: 1,
    play: (stage) => stage.overlap({ label: "First try", fault: "hang-up" }, [{ label: "Retry" }]),
  },
  "crash-before-commit": {
    title: "Crash before the commit",
    story: "The server dies halfway through the order's transaction. It restarts, and the client retries.",
    simulated: CRASH,
    expectedOrders: 1,
    play: (stage) => crashAndRetry(stage, "crash-before-commit"),
  },
  "crash-after-commit": {
    title: "Crash after the order",
    story: "The server dies the moment that the order has committed. It restarts, and the client retries.",
    simulated: CRASH,
    expectedOrders: 1,
    play: (stage) => crashAndRetry(stage, "crash-after-commit"),
  },
  reload: {
    title: "Reload in flight",
    story: "The page seems frozen, so the shopper reloads it and orders again. The first request runs on.",
    simulated: "There is no browser: each page's code for making its key runs on the server.",
    expectedOrders: 1,
    async play(stage) {
      const [before, after] = [await stage.loadPage(), await stage.loadPage()];
      await stage.overlap({ label: "Before reload", key: before, fault: "hang-up" }, [
        { label: "After reload", key: after },
      ]);
    },
  },
  "other-input": {
    title: "Same key, other input",
    story: "A faulty client orders one item, then three under the same key. The second must be refused.",
    expectedOrders: 1,
    endsRefused: true,
    async play(stage) {
      await stage.send({ label: "Order 1 item" });
      await stage.send({ label: "Order 3 items", quantity: 3 });
    },
  },
  "other-guest": {
    title: "Same key, another guest",
    story: "Two guests happen to send the same key. Each should get an order of their own.",
    expectedOrders: 2,
    async play(stage) {
      await stage.send({ label: "One guest" });
      await stage.send({ label: "Another guest", otherGuest: true });
    },
  },
  "expired-key": {
    title: "The key has expired",
    story: "A retry turns up 25 hours late. No server keeps keys for ever, so it counts as a new order.",
    simulated: "No day passes: the lab back-dates the key and wipes the server's memory.",
    expectedOrders: 2,
    async play(stage) {
      await stage.send({ label: "First try", fault: "lose-answer" });
      await stage.passADay();
      stage.restart();
      await stage.send({ label: "A day later" });
    },
  },
  "buy-again": {
    title: "Buying it again",
    story: "The shopper comes back for the same thing, on purpose. It is a new submission with a new key.",
    expectedOrders: 2,
    async play(stage) {
      await stage.send({ label: "First order" });
      await stage.send({ label: "Second order", key: stage.newKey() });
    },
  },
  "lost-charge": {
    title: "The charge's answer is lost",
    story: "The provider charges the card, but the shop never hears. The charge job tries again.",
    simulated:
      "The provider is the local simulator, behind a gateway that turns its first answer into a 504.",
    expectedOrders: 1,
    counted: "charge",
    losesCharge: true,
    async play(stage) {
      await stage.send({ label: "Order" });
    },
  },
  // Last, since storms take turns: in a full room, everyone has the other rows before queueing for this one.
  storm: {
    title: `A storm of ${STORM}`,
    story: `A retry loop goes wrong, and ${STORM} copies of one request are in flight at once.`,
    expectedOrders: 1,
    fillsPool: true,
    play(stage) {
      const copies = Array.from({ length: STORM - 1 }, (_, index) => ({ label: `Copy ${index + 2}` }));
      return stage.overlap({ label: "Copy 1" }, copies);
    },
  },
} satisfies Record<string, Scenario>;

export type ScenarioId = keyof typeof scenarios;

export const SCENARIOS: Record<ScenarioId, Scenario> = scenarios;

export const SCENARIO_IDS = Object.keys(scenarios) as ScenarioId[];
