import { CANCEL_HEADER, KEY_HEADER, REPLAYED_HEADER, type ErrorMark } from "../idempotency/protocol";
import { createTabStore, type TabStore } from "../shop/ui/tab-store";

/** One request to place an order, as the browser saw it go and come back. */
export interface Attempt {
  id: number;
  key: string;
  outcome: "sent" | "executed" | "replayed" | "rejected" | "cancelled" | "refused" | "failed" | "lost";
  status?: number;
  ms?: number;
  orderId?: string;
}

interface Log {
  protection: boolean;
  attempts: Attempt[];
}

type AttemptLog = TabStore<Log>;

/** The panel counts this many submissions, the newest. Their keys have to fit in a URL. */
const MAX_SUBMISSIONS = 20;

const logs = new Map<string, AttemptLog>();

/** A guest's log is kept in the tab and outside React, since a retry outlives the page that began it. */
export function attemptLogOf(guestId: string): AttemptLog {
  const known = logs.get(guestId);
  if (known) return known;

  // Version 0.1.0 saved the switch under this name, and a saved submission must resume on its own route.
  const log = createTabStore<Log>(`wiretap:${guestId}`, { protection: true, attempts: [] });
  // The answer to a request of the page before this one is never coming.
  for (const attempt of log.get().attempts) if (attempt.outcome === "sent") attempt.outcome = "lost";
  if (typeof window !== "undefined") logs.set(guestId, log);
  return log;
}

let lastId = Date.now();

/** A `fetch` for the shop that logs each order's request and, with protection off, sends it to the unprotected route. */
export function recordingFetch(log: AttemptLog): typeof fetch {
  return async (url, init) => {
    const headers = new Headers(init?.headers);
    const key = headers.get(KEY_HEADER);
    if (!key || url !== "/api/trpc/order.create") return fetch(url, init);

    const [id, sentAt] = [++lastId, performance.now()];
    const attempts: Attempt[] = [...log.get().attempts, { id, key, outcome: "sent" }];
    const kept = keysOf(attempts).slice(-MAX_SUBMISSIONS);
    log.update({ attempts: attempts.filter((attempt) => kept.includes(attempt.key)) });
    const end = (ending: Ending): void => {
      const ended = { id, key, ...ending, ms: Math.round(performance.now() - sentAt) };
      log.update({ attempts: log.get().attempts.map((attempt) => (attempt.id === id ? ended : attempt)) });
    };

    // The unprotected route would take a cancel for one more order.
    const cancel = headers.has(CANCEL_HEADER);
    try {
      const response = await fetch(log.get().protection || cancel ? url : "/api/lab/trpc/order.create", init);
      end(await endingOf(response, cancel));
      return response;
    } catch (error) {
      end({ outcome: "lost" });
      throw error;
    }
  };
}

export const keysOf = (attempts: Attempt[]): string[] => [...new Set(attempts.map(({ key }) => key))];

/** Whether an attempt did work that an earlier one with its key had done. */
export function isDuplicate({ id, key, outcome }: Attempt, all: Attempt[]): boolean {
  return (
    outcome === "executed" &&
    all.some((other) => other.id < id && other.key === key && other.outcome === outcome)
  );
}

type Ending = Pick<Attempt, "outcome" | "status" | "orderId">;

interface TrpcBody {
  result?: { data?: { json?: { id?: string } } };
  error?: { json?: { data?: { idempotency?: ErrorMark } } };
}

async function endingOf(response: Response, cancel: boolean): Promise<Ending> {
  const { status, headers } = response;
  const body = (await response
    .clone()
    .json()
    .catch(() => ({}))) as TrpcBody;
  const orderId = body.result?.data?.json?.id;
  const kind = body.error?.json?.data?.idempotency?.kind;
  if (headers.has(REPLAYED_HEADER)) return { status, orderId, outcome: "replayed" };
  if (orderId) return { status, orderId, outcome: "executed" };
  if (kind === "rejection") return { status, outcome: cancel ? "cancelled" : "rejected" };
  return { status, outcome: kind === "refusal" ? "refused" : "failed" };
}
