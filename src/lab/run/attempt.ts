import { KEY_HEADER } from "../../idempotency/protocol";
import type { OrderInput } from "../../shop/input";
import type { Order } from "../../shop/orders/order";
import { newGate } from "./gate";
import { answerText, now, requestText } from "./http-text";
import type { Probe } from "./probe";
import type { Lane, StepKind } from "./run";

export const ENDPOINT = "/api/trpc";
/** Tells the run's server which attempt has arrived. */
export const ATTEMPT_HEADER = "X-Lab-Attempt";

export type Fault = "hang-up" | "lose-answer" | "crash-before-commit" | "crash-after-commit";

export interface Script {
  label: string;
  key: string;
  guest: { id: string; token: string };
  input: OrderInput;
  fault?: Fault;
  /** It does not place its order until this settles. */
  heldUntil?: Promise<void>;
  /** Whether another attempt is being held as this one is sent. */
  twin?: boolean;
}

/** What the shopper can tell of an order in an answer. */
type Heard = Pick<Order, "id" | "items">;

/** One request as the client sends it and as the server lives it. */
export class Attempt {
  readonly lane: Lane;
  /** Opens when it can get no further without the attempt ahead of it, or the lab's gate. */
  readonly parked = newGate();
  /** Opens when the server is done with it, which can be long after the client has gone. */
  readonly served = newGate();
  order: Heard | undefined;
  private readonly connection = new AbortController();

  constructor(readonly script: Script) {
    this.lane = { label: script.label, steps: [], request: "", answer: null };
  }

  has(kind: StepKind): boolean {
    return this.lane.steps.some((step) => step.kind === kind);
  }

  readonly probe: Probe = {
    claiming: () => {
      if (this.script.twin) this.park("waiting");
    },
    working: async () => {
      this.park("working");
      if (this.script.fault === "hang-up") this.cutOff();
      await this.script.heldUntil;
    },
    written: () => this.crashIf("crash-before-commit"),
    committed: () => {
      this.step("executed");
      this.crashIf("crash-after-commit");
      if (this.script.fault === "lose-answer") this.cutOff();
    },
  };

  /** Settles once both sides have finished with it. */
  async send(origin: string, number: number): Promise<void> {
    const { key, guest, input } = this.script;
    const path = `${ENDPOINT}/order.create`;
    const body = JSON.stringify({ json: input });
    const headers = new Headers({
      "Content-Type": "application/json",
      Authorization: `Bearer ${guest.token}`,
      [KEY_HEADER]: key,
      [ATTEMPT_HEADER]: String(number),
    });
    this.lane.request = requestText(path, headers, body);
    this.step("sent");

    const { signal } = this.connection;
    try {
      const response = await fetch(origin + path, { method: "POST", headers, body, signal });
      this.hear(response, await response.text());
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.parked.open();
    }
    await this.served.opened;
  }

  private hear(response: Response, text: string): void {
    this.lane.answer = answerText(response, text);
    if (!response.ok) return this.step(response.status < 500 ? "refused" : "failed");

    const { result } = JSON.parse(text) as { result: { data: { json: Heard | null } } };
    this.order = result.data.json ?? undefined;
    if (!this.order) return this.step("empty");
    this.step(this.has("executed") ? "answered" : "replayed");
  }

  private step(kind: StepKind): void {
    this.lane.steps.push({ kind, at: now() });
  }

  private park(kind: StepKind): void {
    this.step(kind);
    this.parked.open();
  }

  /** Really closes the socket, so no answer can arrive. */
  private cutOff(): void {
    this.step("lost");
    this.connection.abort();
  }

  private crashIf(fault: Fault): void {
    if (this.script.fault !== fault) return;
    this.step("crashed");
    throw new Error("The lab crashed this attempt.");
  }
}
