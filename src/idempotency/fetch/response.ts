import { STATUS_CODES } from "node:http";
import { describeRefusal, REFUSALS } from "../core/refusals";

/** A response as it is stored. Rows outlive releases: add to this, never change it. */
export interface StoredResponse {
  status: number;
  statusText: string;
  headers: [string, string][];
  /** Base64. */
  body: string;
}

/** A cookie may be a secret, and is for the one who made the first request, so it is left out. */
export async function toStored(response: Response): Promise<StoredResponse> {
  const { status, statusText } = response;
  const headers = [...response.headers].filter(([name]) => name !== "set-cookie");
  return { status, statusText, headers, body: Buffer.from(await response.arrayBuffer()).toString("base64") };
}

export function fromStored({ body, headers, ...init }: StoredResponse, more: [string, string][]): Response {
  return new Response(body ? Buffer.from(body, "base64") : null, { ...init, headers: [...headers, ...more] });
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

export function refusal(reason: keyof typeof REFUSALS, docsUrl: string | undefined, more = {}): Response {
  const { status, message: detail, retryAfterSeconds } = REFUSALS[reason];
  const { url: type, headers } = describeRefusal(reason, docsUrl);
  const mark = reason === "cancelled" ? { kind: "rejection", details: { reason } } : { kind: "refusal" };
  return problem(status, { type, detail, ...mark, reason, retryAfterSeconds }, { ...headers, ...more });
}
