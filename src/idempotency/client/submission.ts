import { SubmissionError } from "./error";
import { FAILURES_BEFORE_CANCEL, judge, LAST_RETRY, retryDelayMs } from "./retry";
import { same } from "./same";
import { create, load, save, staleness, unsavable, type Saved } from "./saved";
import { IDLE, type SubmissionState } from "./state";
import type { Mutate, Submission, SubmissionOptions } from "./types";

/** Twice the server's default wait, so that a duplicate hears its answer before it gives up. */
const ATTEMPT_TIMEOUT_MS = 10_000;

interface Current<Input, Output> {
  saved: Saved<Input, Output>;
  mutate?: Mutate<Input, Output>;
  inFlight: number;
  retries: number;
  /** How often the app has answered 500. */
  failures: number;
  /** Whether an attempt may have done the work without our hearing of it. */
  inDoubt: boolean;
  /** The error that made us cancel, when nobody asked us to. */
  cancelFor?: unknown;
}

/** The state machine under both hooks and the link, for use without React. */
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

  function begin(saved: Saved<Input, Output>, inDoubt: boolean): void {
    current = { saved, inFlight: 0, retries: 0, failures: 0, inDoubt };
  }

  function forget(next: SubmissionState<Input, Output>): void {
    current = undefined;
    save(undefined, options);
    become(next);
  }

  const warn = (text: string): void => console.warn(`Submission "${options.name}": ${text}`);

  async function attempt(mine: Current<Input, Output>): Promise<void> {
    const { key, input, success, cancelling } = mine.saved;
    // Checked for every attempt: a retry's timer can sleep through the night with its laptop.
    const reason = staleness(mine.saved, options);
    if (reason) return success ? undefined : become({ status: "stale", key, reason });

    // A later render may bring the `mutate` of another procedure, which must not get this key.
    const mutate = (mine.mutate ??= options.mutate);
    const isCancel = Boolean(cancelling ?? mine.cancelFor);
    const context = { idempotencyKey: key, idempotencyCancel: isCancel || undefined };
    mine.inFlight++;
    if (!success) become({ status: "sending", key, input, cancelling, retries: mine.retries });
    let result: { data: Output } | { error: unknown };
    try {
      result = { data: await mutate(input, { context, signal: AbortSignal.timeout(ATTEMPT_TIMEOUT_MS) }) };
    } catch (error) {
      result = { error };
    }
    mine.inFlight--;

    // The first final answer settles it. What its twins hear after that changes nothing.
    if (mine !== current || mine.saved.success) return;
    if ("error" in result) return failed(mine, result.error, isCancel);
    mine.saved.success = result;
    save(mine.saved, options);
    become({ status: "succeeded", key, input, data: result.data });
    options.onSuccess?.(result.data);
  }

  function failed(mine: Current<Input, Output>, error: unknown, wasCancel: boolean): void {
    const { key, input, cancelling } = mine.saved;
    const rejected = { status: "rejected", key, input, error } as const;
    const verdict = judge(error, wasCancel);
    if (verdict === "rejected") return forget(rejected);
    if (verdict === "cancelled")
      return forget({ ...rejected, error: mine.cancelFor ?? error, cancelled: cancelling });
    if (verdict !== "turned-away" && verdict !== "invalid") mine.inDoubt = true;
    // The last attempt to come back decides, so ten clicks start one series of retries and not ten.
    if (mine.inFlight > 0) return;

    // A server that validates a cancel does not know the header, and has no surer answer to give.
    if (!mine.inDoubt || (verdict === "invalid" && wasCancel)) return forget(rejected);
    if (verdict === "key-reused") return become({ status: "stale", key, reason: verdict });
    if (verdict === "turned-away") return become({ status: "unknown", key, input, cancelling, error });
    // Retries will not mend these, but a delayed attempt could still succeed. Only a cancel rules that out.
    if (verdict === "invalid" || (verdict === "failed" && ++mine.failures === FAILURES_BEFORE_CANCEL)) {
      mine.cancelFor = error;
      mine.retries++;
      return void attempt(mine);
    }
    // Asked only after a failure, since a browser that calls itself offline can still reach localhost.
    if (globalThis.navigator?.onLine === false) return become({ status: "offline", key, input, cancelling });

    const retries = cancelling && verdict === "retry" ? Math.min(mine.retries, LAST_RETRY) : mine.retries;
    const delayMs = retryDelayMs(error, retries, Date.now(), Math.random());
    if (delayMs === undefined) return become({ status: "unknown", key, input, cancelling, error });
    become({ status: "sending", key, input, cancelling, retries: ++mine.retries });
    retryTimer = setTimeout(() => void attempt(mine), delayMs);
  }

  /** Takes over what an earlier page saved, or a later one if this page came back through history. */
  function adoptSaved(): boolean {
    const saved = load<Input, Output>(options);
    const found = saved !== undefined && saved.key !== current?.saved.key;
    if (found) begin(saved, true);
    if (current?.saved.success && staleness(current.saved, options) === "other-owner") forget(IDLE);
    else if (found && saved.success)
      become({ status: "succeeded", key: saved.key, input: saved.input, ...saved.success });
    return found && !saved.success;
  }

  function resend(): void {
    if (!current) return;
    current.retries = 0;
    // If our own cancel got nowhere either, give the work another chance.
    if (state.status === "unknown") Object.assign(current, { failures: 0, cancelFor: undefined });
    void attempt(current);
  }

  function checkSavable(problem: string | undefined): void {
    if (problem && options.strict) throw new SubmissionError("unsavable", problem);
    if (problem) warn(problem);
  }

  return {
    getState: () => state,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    submit(input) {
      const adopted = adoptSaved();
      const differs = current && !same(input, current.saved.input);
      if (!current || (differs && current.saved.success && options.strict)) {
        checkSavable(unsavable(input, "input", options));
        // Made and saved in this tick, before anything is sent: a second click finds it, and so does a reload.
        const saved = create<Input, Output>(input, options);
        checkSavable(save(saved, options));
        begin(saved, false);
      } else if (differs && options.strict) {
        if (adopted) void attempt(current);
        throw new SubmissionError(state.status === "stale" ? "stale" : "unsettled");
      } else if (differs) warn("other input is ignored until this one is rejected or reset.");
      resend();
      if (options.strict && state.status === "stale") throw new SubmissionError("stale");
    },
    resend,
    cancel() {
      adoptSaved();
      if (!current || current.saved.success) return;
      // Saved, so that a reload goes on cancelling and does not run the work after all.
      current.saved.cancelling = true;
      save(current.saved, options);
      resend();
    },
    reset() {
      if (["succeeded", "rejected", "stale"].includes(state.status)) forget(IDLE);
    },
    resume() {
      // The network may be back, or the owner: a session often loads a moment after its page.
      const waiting =
        state.status === "offline" || (state.status === "stale" && state.reason === "other-owner");
      if (adoptSaved() || (waiting && current && !current.saved.success)) resend();
    },
  };
}
