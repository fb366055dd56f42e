import { STATUS_CODES } from "node:http";
import { isResponse, readRedirect } from "../core/redirect";
import { describeRefusal, REFUSALS } from "../core/refusals";

/** A response as it is stored. Rows outlive releases: add to this, never change it. */
export interface StoredResponse {
  status: number;
  statusText: string;
  headers: [string, string][];
  /** Base64. */
  body: string;
  /** A hash of the request's long numbers, from `comparable`. Rows from before this field have none, and match any. */
  digits?: string;
}

/** A cookie may be a secret, and is for the one who made the first request, so it is left out. */
export async function toStored(response: Response): Promise<StoredResponse> {
  const { status, statusText } = response;
  const headers = [...response.headers].filter(([name]) => name !== "set-cookie");
  return { status, statusText, headers, body: Buffer.from(await response.arrayBuffer()).toString("base64") };
}

/** Headers that describe one connection. A body that was streamed is now sent whole, and "chunked" would make it unreadable. */
const HOP_BY_HOP = ["transfer-encoding", "connection", "keep-alive", "trailer"];

export function fromStored(
  { status, statusText, headers, body }: StoredResponse,
  more: [string, string][],
): Response {
  const kept = [...headers.filter(([name]) => !HOP_BY_HOP.includes(name)), ...more];
  return new Response(body ? Buffer.from(body, "base64") : null, { status, statusText, headers: kept });
}

/** What frameworks put on the things that they throw: Hono's `HTTPException`, SvelteKit's redirect, `http-errors`. */
interface Thrown {
  status?: unknown;
  statusCode?: unknown;
  location?: unknown;
  getResponse?: () => Response;
}

/**
 * The response that a handler gave by throwing. Anything else is thrown on.
 * A redirect must not reach the framework as an error: it would follow a rollback, and still look like a success.
 */
export function thrownResponse(error: unknown): Response {
  if (isResponse(error)) return error;
  const thrown: Thrown = error ?? {};
  const next = readRedirect(error);
  const [status, location] = [
    Number(next?.status ?? thrown.status ?? thrown.statusCode),
    next?.url ?? thrown.location,
  ];
  if (status < 400 && thrown.getResponse) return thrown.getResponse();
  if (!(status >= 300 && status < 400)) throw error;
  if (typeof location === "string") return new Response(null, { status, headers: { Location: location } });
  throw new Error(
    `A keyed handler threw an error with status ${status}. To redirect, answer with the redirect.`,
    {
      cause: error,
    },
  );
}

/** Problem details (RFC 9457). */
export function problem(status: number, members: object, headers: Record<string, string> = {}): Response {
  return Response.json(
    { type: "about:blank", title: STATUS_CODES[status], status, ...members },
    {
      status,
      headers: { "Content-Type": "application/problem+json", "Cache-Control": "no-store", ...headers },
    },
  );
}

/** A refusal leaves its key as it was. A cancel that has closed the key passes `storedCancelHeaders`, and is a rejection. */
export function refusal(
  reason: keyof typeof REFUSALS,
  docsUrl: string | undefined,
  storedCancelHeaders?: object,
): Response {
  const { status, message: detail, retryAfterSeconds } = REFUSALS[reason];
  const { url: type, headers } = describeRefusal(reason, docsUrl);
  const mark = storedCancelHeaders ? { kind: "rejection", details: { reason } } : { kind: "refusal" };
  return problem(
    status,
    { type, detail, ...mark, reason, retryAfterSeconds },
    { ...headers, ...storedCancelHeaders },
  );
}
