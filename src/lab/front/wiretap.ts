import { KEY_HEADER, REPLAYED_HEADER, type ErrorMark } from "../../idempotency/protocol";

/** One request, as the browser saw it go and come back. */
export interface Attempt {
  id: number;
  key: string;
  outcome: "sent" | "executed" | "replayed" | "rejected" | "refused" | "failed" | "lost";
  status?: number;
  ms?: number;
}

export interface Tapped {
  protection: boolean;
  attempts: Attempt[];
  /** Orders are counted from after the one with this number. */
  after: number;
}

export interface Wiretap {
  /** The shop's `fetch`. It records each keyed request and, with protection off, sends orders to the lab. */
  send: typeof fetch;
  getState: () => Tapped;
  subscribe: (listener: () => void) => () => void;
  startOver: (from: Omit<Tapped, "attempts">) => void;
}

/** Wraps the shop from outside. It keeps its record in the tab, so that a reload in flight shows up too. */
export function createWiretap(guestId: string, first: Tapped): Wiretap {
  const slot = `order-once:wiretap:${guestId}`;
  let state = withStorage((storage) => restore(storage.getItem(slot))) ?? first;
  let lastId = state.attempts.at(-1)?.id ?? 0;
  const listeners = new Set<() => void>();

  function change(changes: Partial<Tapped>): void {
    state = { ...state, ...changes };
    withStorage((storage) => storage.setItem(slot, JSON.stringify(state)));
    for (const listener of listeners) listener();
  }

  const send: typeof fetch = async (url, init) => {
    const key = new Headers(init?.headers).get(KEY_HEADER);
    if (!key) return fetch(url, init);

    const [id, sentAt] = [++lastId, performance.now()];
    change({ attempts: [...state.attempts, { id, key, outcome: "sent" }] });
    const end = (ending: Pick<Attempt, "outcome" | "status">): void => {
      const ended = { id, key, ...ending, ms: Math.round(performance.now() - sentAt) };
      change({ attempts: state.attempts.map((attempt) => (attempt.id === id ? ended : attempt)) });
    };
    try {
      const unprotected = !state.protection && url === "/api/trpc/order.create";
      const response = await fetch(unprotected ? "/api/lab/trpc/order.create" : url, init);
      end({ outcome: await outcomeOf(response), status: response.status });
      return response;
    } catch (error) {
      end({ outcome: "lost" });
      throw error;
    }
  };

  return {
    send,
    getState: () => state,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    startOver: (from) => change({ ...from, attempts: [] }),
  };
}

/** Whether an attempt did work that an earlier one with its key had done. */
export function isDuplicate({ id, key, outcome }: Attempt, all: Attempt[]): boolean {
  return (
    outcome === "executed" &&
    all.some((other) => other.id < id && other.key === key && other.outcome === outcome)
  );
}

async function outcomeOf(response: Response): Promise<Attempt["outcome"]> {
  if (response.headers.has(REPLAYED_HEADER)) return "replayed";
  if (response.ok) return "executed";
  const body = (await response
    .clone()
    .json()
    .catch(() => ({}))) as {
    error?: { json?: { data?: { idempotency?: ErrorMark } } };
  };
  const kind = body.error?.json?.data?.idempotency?.kind;
  return kind === "refusal" ? "refused" : kind === "rejection" ? "rejected" : "failed";
}

/** The answer to a request of the page before this one is never coming. */
function restore(text: string | null): Tapped | undefined {
  const saved = text ? (JSON.parse(text) as Tapped) : undefined;
  for (const attempt of saved?.attempts ?? []) if (attempt.outcome === "sent") attempt.outcome = "lost";
  return saved;
}

/** Storage may be blocked, and the server has none. The record then lasts as long as the page. */
function withStorage<T>(work: (storage: Storage) => T): T | undefined {
  try {
    return work(window.sessionStorage);
  } catch {
    return undefined;
  }
}
