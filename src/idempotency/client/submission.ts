import { errorOf, SubmissionError } from "./error";
import { FAILURES_BEFORE_CANCEL, judge, LAST_RETRY, retryDelayMs } from "./retry";
import { same } from "./same";
import { create, load, save, staleness, unsavable, type Saved } from "./saved";
import { IDLE, isPending, type SubmissionState } from "./state";
import type { Mutate, Submission, SubmissionOptions } from "./types";

/** Twice the server's default wait, so that a duplicate hears its answer before it gives up. */
const ATTEMPT_TIMEOUT_MS = 10_000;

/** The state machine under both hooks and the link, for use without React. */
export function createSubmission<Input, Output>(
  options: SubmissionOptions<Input, Output>,
): Submission<Input, Output> {
  let state: SubmissionState<Input, Output> = IDLE;
  let retryTimer: ReturnType<typeof setTimeout> | undefined;
  let settleOutcome: (() => void) | undefined;
  const listeners = new Set<() => void>();

  // The present submission, and what is known of its attempts. `begin` resets them all.
  let current: Saved<Input, Output> | undefined;
  let mutate: Mutate<Input, Output> | undefined;
  let inFlight: number, retries: number, failures: number;
  /** Whether an attempt may have done the work without our hearing of it. */
  let inDoubt: boolean;
  /** The error that made us cancel, when nobody asked us to. */
  let cancelFor: unknown;

  function begin(saved: Saved<Input, Output>, sentBefore: boolean): void {
    current = saved;
    inDoubt = sentBefore;
    inFlight = retries = failures = 0;
    mutate = cancelFor = undefined;
  }

  function become(next: SubmissionState<Input, Output>): void {
    clearTimeout(retryTimer);
    const wasPending = isPending(state);
    state = next;
    if (!isPending(next)) settleOutcome?.();
    else if (!wasPending) options.onPending?.(next.input, nextOutcome());
    for (const listener of listeners) listener();
  }

  const nextOutcome = (): Promise<Output> =>
    new Promise((resolve, reject) => {
      settleOutcome = () => (state.status === "succeeded" ? resolve(state.data) : reject(errorOf(state)!));
    });

  function forget(next: SubmissionState<Input, Output>): void {
    current = undefined;
    save(undefined, options);
    become(next);
  }

  async function attempt(mine: Saved<Input, Output>): Promise<void> {
    const { key, input, cancelling } = mine;
    // Checked for every attempt: a retry's timer can sleep through the night with its laptop.
    const reason = staleness(mine, options);
    if (reason) return mine.success ? undefined : become({ status: "stale", key, reason });

    // A later render may bring the `mutate` of another procedure, which must not get this key.
    mutate ??= options.mutate;
    const context = { idempotencyKey: key, idempotencyCancel: cancelFor ? true : cancelling };
    inFlight++;
    if (!mine.success) become({ status: "sending", key, input, cancelling, retries });
    let result: { data: Output } | { error: unknown };
    try {
      result = { data: await mutate(input, { context, signal: AbortSignal.timeout(ATTEMPT_TIMEOUT_MS) }) };
    } catch (error) {
      result = { error };
    }

    // The first final answer settles it. What its twins hear after that changes nothing.
    if (mine !== current || mine.success) return;
    inFlight--;
    if ("error" in result) return failed(mine, result.error, context.idempotencyCancel);
    mine.success = result;
    save(mine, options);
    become({ status: "succeeded", key, input, ...result });
    options.onSuccess?.(result.data);
  }

  function failed(mine: Saved<Input, Output>, error: unknown, wasCancel?: true): void {
    const { key, input, cancelling } = mine;
    const verdict = judge(error, wasCancel);
    if (verdict === "rejected") return forget({ status: "rejected", key, input, error });
    if (verdict === "cancelled")
      return forget({ status: "rejected", key, input, error: cancelFor ?? error, cancelled: cancelling });
    if (verdict !== "turned-away" && verdict !== "invalid") inDoubt = true;
    // The last attempt to come back decides, so ten clicks start one series of retries and not ten.
    if (inFlight) return;

    // With no attempt in doubt, nothing was done. And a server that calls a cancel invalid does not know
    // the header, so it has no surer answer to give.
    if (!inDoubt || (verdict === "invalid" && wasCancel))
      return forget({ status: "rejected", key, input, error });
    if (verdict === "key-reused") return become({ status: "stale", key, reason: verdict });
    if (verdict === "turned-away") return become({ status: "unknown", key, input, cancelling, error });
    // Retries will not mend these, but a delayed attempt could still succeed. Only a cancel rules that out.
    if (verdict === "invalid" || (verdict === "failed" && ++failures === FAILURES_BEFORE_CANCEL)) {
      cancelFor = error;
      retries++;
      return void attempt(mine);
    }
    // Asked only after a failure, since a browser that calls itself offline can still reach localhost.
    if (globalThis.navigator?.onLine === false) {
      globalThis.addEventListener?.("online", resume, { once: true });
      return become({ status: "offline", key, input, cancelling });
    }

    const step = cancelling && verdict === "retry" ? Math.min(retries, LAST_RETRY) : retries;
    const delayMs = retryDelayMs(error, step, Date.now(), Math.random());
    if (!delayMs) return become({ status: "unknown", key, input, cancelling, error });
    become({ status: "sending", key, input, cancelling, retries: ++retries });
    retryTimer = setTimeout(() => void attempt(mine), delayMs);
  }

  /**
   * Takes over what an earlier page saved, or a later one if this page came back through history.
   * Returns true if that submission is still to be sent.
   */
  function adoptSaved(): boolean | undefined {
    const saved = load<Input, Output>(options);
    const found = saved && saved.key !== current?.key;
    if (found) begin(saved, true);
    if (current?.success && staleness(current, options) === "other-owner") forget(IDLE);
    else if (found && saved.success)
      become({ status: "succeeded", key: saved.key, input: saved.input, ...saved.success });
    return found && !saved.success;
  }

  function resend(): void {
    retries = 0;
    // If our own cancel got nowhere either, give the work another chance.
    if (state.status === "unknown") {
      failures = 0;
      cancelFor = undefined;
    }
    if (current) void attempt(current);
  }

  function resume(): void {
    // The network may be back, or the owner: a session often loads a moment after its page.
    if (
      adoptSaved() ||
      state.status === "offline" ||
      (state.status === "stale" && state.reason === "other-owner")
    )
      resend();
  }

  function refuse(reason: SubmissionError["reason"], detail?: string): void {
    if (options.strict) throw new SubmissionError(reason, detail);
    console.warn(options.name, detail ?? "ignored other input until reset.");
  }

  return {
    getState: () => state,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    submit(input) {
      const adopted = adoptSaved();
      const differs = current && !same(input, current.input);
      if (!current || (differs && current.success && options.strict)) {
        const lostField = unsavable(input, "input", options);
        if (lostField) refuse("unsavable", lostField);
        // Made and saved in this tick, before anything is sent: a second click finds it, and so does a reload.
        const saved = create<Input, Output>(input, options);
        const noRoom = save(saved, options);
        if (noRoom) refuse("unsavable", noRoom);
        begin(saved, false);
      } else if (differs) {
        if (adopted && options.strict) resend();
        refuse(state.status === "stale" ? "stale" : "unsettled");
      }
      resend();
      if (options.strict && state.status === "stale") refuse("stale");
    },
    resend,
    cancel() {
      adoptSaved();
      if (!current || current.success) return;
      // Saved, so that a reload goes on cancelling and does not run the work after all.
      current.cancelling = true;
      save(current, options);
      resend();
    },
    reset() {
      if (["succeeded", "rejected", "stale"].includes(state.status)) forget(IDLE);
    },
    resume,
  };
}
