/** Twice the server's default wait, so that a duplicate hears its answer before it gives up. */
const DEFAULT_ATTEMPT_MS = 10_000;
/** A longer timer overflows, and fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The signals of attempts whose submission set no `attemptMs`. */
const defaultSignals = new WeakSet<AbortSignal>();

/** A signal that ends one attempt after `attemptMs`. */
export function attemptSignal(attemptMs: number | undefined): AbortSignal {
  const ms = Math.min(Math.ceil(attemptMs ?? DEFAULT_ATTEMPT_MS), LONGEST_TIMER_MS);
  const signal = AbortSignal.timeout?.(ms) ?? abortAfter(ms);
  if (!attemptMs) defaultSignals.add(signal);
  return signal;
}

/** React Native has no `AbortSignal.timeout`. */
function abortAfter(ms: number): AbortSignal {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
}

/** The `attemptMs` of the link or of `fetchMutation` holds for a hook's attempts too, unless the hook has its own. */
export function signalOrOwn(signal: AbortSignal | null | undefined, attemptMs?: number): AbortSignal | null {
  return attemptMs && (!signal || defaultSignals.has(signal)) ? attemptSignal(attemptMs) : (signal ?? null);
}

/** NaN, as from an environment variable that is not set, would switch a limit off in silence. */
export function checkDurations(options: { attemptMs?: number; repeatMs?: number }): void {
  if (!((options.attemptMs ?? 1) > 0)) throw new Error("attemptMs must be a positive number of ms.");
  if (!((options.repeatMs ?? 0) >= 0)) throw new Error("repeatMs must be a number of ms.");
}
