/** The buttons of the live checkout. This file is plain data, because the page imports it too. */

export interface Scenario {
  label: string;
  /** What is done to the learner's code, and what should come of it. */
  story: string;
}

export const SCENARIOS = {
  click: { label: "One click", story: "One attempt. It should place one order." },
  "slow-double-click": {
    label: "Double click",
    story: "The server answers between the two clicks. They should place one order.",
  },
  "double-click": {
    label: "Double click",
    story: "The second click arrives while the first is running. They should place one order.",
  },
  "two-servers": {
    label: "Two servers",
    story: "Two attempts with one key reach two servers at once. They should place one order.",
  },
  "lost-answer": {
    label: "Lost answer",
    story: "The first answer is lost on its way back. The retry should get that same order.",
  },
  crash: {
    label: "Crash",
    story:
      "The server dies just after it writes the order. The retry should end with one order, and be told so.",
  },
  "other-guest": {
    label: "Other guest",
    story: "Another guest happens to send the same key. Each should get an order of their own.",
  },
  "other-input": {
    label: "Other input",
    story: "The same key comes back with one mug more. It should be refused with 422.",
  },
  reload: {
    label: "Reload",
    story: "Every answer is lost, so the guest reloads and clicks again. That should be one order.",
  },
  "next-morning": {
    label: "The next morning",
    story: "The retry comes 16 hours later. It should get the same order.",
  },
  "day-later": {
    label: "A day later",
    story:
      "The same key comes 25 hours later. It is a new order if the key has expired, and that is your choice.",
  },
  "month-later": {
    label: "A month later",
    story: "The same key comes 31 days later. It should have expired, and so place a second order.",
  },
  "crash-in-payment": {
    label: "Crash",
    story: "The server dies just before the commit. The retry should end with one order and one charge.",
  },
  "lost-charge": {
    label: "Lost charge",
    story: "The provider charges the card, and its answer is lost. The retry should charge nothing more.",
  },
} satisfies Record<string, Scenario>;

export type ScenarioId = keyof typeof SCENARIOS;

export const MOST_MUGS = 9;

/** Each step's buttons. The first shows the failure that the step mends. */
export const BUTTONS: Record<string, ScenarioId[]> = {
  "1-key": ["lost-answer", "slow-double-click"],
  "2-race": ["double-click", "two-servers"],
  "3-crash": ["crash", "double-click"],
  "4-reuse": ["other-guest", "other-input"],
  "5-client": ["double-click", "lost-answer", "reload"],
  "6-expiry": ["month-later", "day-later", "next-morning"],
  "7-charge": ["crash-in-payment", "lost-charge"],
  library: [
    "double-click",
    "two-servers",
    "lost-answer",
    "crash",
    "other-guest",
    "other-input",
    "month-later",
  ],
};

/** What a real double click on "Place order" plays. Step 1 has not met the race yet. */
export const doubleClickOf = (step: string): ScenarioId =>
  step === "1-key" ? "slow-double-click" : "double-click";

export const scenariosOf = (step: string): ScenarioId[] => [
  "click",
  doubleClickOf(step),
  ...(BUTTONS[step] ?? []),
];
