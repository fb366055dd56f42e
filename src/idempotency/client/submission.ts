import { RETENTION_MS } from "../protocol";
import { judge, retryDelayMs } from "./retry";
import { freeze, load, save, type Saved, type SavedOptions } from "./saved";
import { IDLE, type SubmissionState } from "./state";

/** The `mutate` of a keyed procedure on a tRPC client, such as `client.order.create.mutate`. */
export type Mutate<Input, Output> = (
  input: Input,
  options: { context: { idempotencyKey: string }; signal: AbortSignal },
) => Promise<Output>;

/** Options of {@link createSubmission}. They are read afresh at each use. */
export interface SubmissionOptions<Input, Output> extends SavedOptions {
  /** Sends one attempt. It must not retry: two retry layers multiply. */
  mutate: Mutate<Input, Output>;
  /** Who is signed in. Keys are private to a caller, so under another id the same key would run again. */
  owner?: string;
  /** The server's `retentionMs`, if you have changed it. */
  retentionMs?: number;
  /** Called once for a submission, however many of its attempts are answered. */
  onSuccess?: (data: Output) => void;
}

/** The life of one form's submissions. */
export interface Submission<Input, Output> {
  getState: () => SubmissionState<Input, Output>;
  /** Calls `listener` after each change of state. Returns a function that stops that. */
  subscribe: (listener: () => void) => () => void;
  /** Starts a submission. If there is one already, sends that one again and ignores `input`. */
  submit: (input: Input) => void;
  /** Sends the present submission again, if there is one. */
  resend: () => void;
  /** Forgets a submission that succeeded, was rejected or is stale. One that may yet succeed is kept. */
  reset: () => void;
  /** Picks up a saved or offline submission. Call it on `load`, `pageshow` and `online`; twice is harmless. */
  resume: () => void;
}

/** Twice the server's default wait, so that a duplicate hears its answer before it gives up. */
const ATTEMPT_TIMEOUT_MS = 10_000;
/** Stop well before the server forgets the key: an attempt spends time on the way, and clocks drift. */
const SAFE_SHARE_OF_RETENTION = 0.95;

interface Current<Input, Output> {
  saved: Saved<Input, Output>;
  inFlight: number;
  retries: number;
  /** Whether an attempt may have done the work without our hearing of it. */
  inDoubt: boolean;
}

/** The state machine under `useSubmission`, for use without React. */
export function createSubmission<Input, Output>(
  options: SubmissionOptions<Input, Output>,
): Submission<Input, Output> {
  let state: SubmissionState<Input, Output> = IDLE;
  let current: Current<Input, Output> | undefined;
  let retryTimer: ReturnType<typeof setTimeout> | undefined;
  const listeners = new Set<() => void>();

  function become(next: SubmissionState<Input, Output>): void {
    clearTimeout(retryTimer);
    state = next;
    for (const listener of listeners) listener();
  }

  function forget(next: SubmissionState<Input, Output>): void {
    current = undefined;
    save(undefined, options);
    become(next);
  }

  function staleness({ owner, createdAt }: Saved<Input, Output>): "other-owner" | "expired" | undefined {
    if (owner !== (options.owner ?? "")) return "other-owner";
    const safeMs = (options.retentionMs ?? RETENTION_MS) * SAFE_SHARE_OF_RETENTION;
    return Math.abs(Date.now() - createdAt) > safeMs ? "expired" : undefined;
  }

  async function attempt(mine: Current<Input, Output>): Promise<void> {
    const { key, input, success } = mine.saved;
    // Checked for every attempt: a retry's timer can sleep through the night with its laptop.
    const reason = staleness(mine.saved);
    if (reason) return success ? undefined : become({ status: "stale", key, reason });
    if (!success) become({ status: "sending", key, input, retries: mine.retries });

    mine.inFlight++;
    const signal = AbortSignal.timeout(ATTEMPT_TIMEOUT_MS);
    const result = await options.mutate(input, { context: { idempotencyKey: key }, signal }).then(
      (data) => ({ data }),
      (error: unknown) => ({ error }),
    );
    mine.inFlight--;

    // The first final answer settles it. What its twins hear after that changes nothing.
    if (mine !== current || mine.saved.success) return;
    if ("error" in result) return failed(mine, result.error);
    mine.saved.success = result;
    save(mine.saved, options);
    become({ status: "succeeded", key, input, data: result.data });
    options.onSuccess?.(result.data);
  }

  function failed(mine: Current<Input, Output>, error: unknown): void {
    const { key, input } = mine.saved;
    const verdict = judge(error);
    if (verdict === "final") return forget({ status: "rejected", key, input, error });
    if (verdict !== "turned-away") mine.inDoubt = true;
    // The last attempt to come back decides, so ten clicks start one series of retries and not ten.
    if (mine.inFlight > 0) return;

    if (!mine.inDoubt) return forget({ status: "rejected", key, input, error });
    if (verdict === "key-reused") return become({ status: "stale", key, reason: verdict });
    // Asked only after a failure, since a browser that calls itself offline can still reach localhost.
    if (verdict === "retry" && globalThis.navigator?.onLine === false)
      return become({ status: "offline", key, input });

    const delayMs =
      verdict === "retry" ? retryDelayMs(error, mine.retries, Date.now(), Math.random()) : undefined;
    if (delayMs === undefined) return become({ status: "unknown", key, input, error });
    become({ status: "sending", key, input, retries: ++mine.retries });
    retryTimer = setTimeout(() => void attempt(mine), delayMs);
  }

  /** Takes over what an earlier page saved, or a later one if this page came back through history. */
  function adoptSaved(): boolean {
    const saved = load<Input, Output>(options);
    const found = saved !== undefined && saved.key !== current?.saved.key;
    if (found) current = { saved, inFlight: 0, retries: 0, inDoubt: true };
    if (current?.saved.success && staleness(current.saved) === "other-owner") forget(IDLE);
    else if (found && saved.success)
      become({ status: "succeeded", key: saved.key, input: saved.input, ...saved.success });
    return found;
  }

  function resend(): void {
    if (!current) return;
    current.retries = 0;
    void attempt(current);
  }

  return {
    getState: () => state,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    submit(input) {
      adoptSaved();
      // Made and saved in this tick, before anything is sent: a second click finds it, and so does a reload.
      if (!current) {
        const made = {
          version: 1,
          key: newKey(),
          input,
          owner: options.owner ?? "",
          createdAt: Date.now(),
        } as const;
        current = { saved: freeze(made, options), inFlight: 0, retries: 0, inDoubt: false };
        save(current.saved, options);
      }
      resend();
    },
    resend,
    reset() {
      if (["succeeded", "rejected", "stale"].includes(state.status)) forget(IDLE);
    },
    resume() {
      if (adoptSaved() && !current?.saved.success) return resend();
      // The network may be back, or the owner: a session often loads a moment after its page.
      if (state.status === "offline" || (state.status === "stale" && state.reason === "other-owner"))
        resend();
    },
  };
}

/** 128 random bits. `crypto.randomUUID` would do, but a page served over plain HTTP does not have it. */
function newKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
