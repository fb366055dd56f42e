import { formEntries } from "../core/fingerprint";

/** The body's bytes, or `undefined` past the limit. It reads a clone, so the handler can read the request too. */
export async function readBody(request: Request, maxBytes: number): Promise<Buffer<ArrayBuffer> | undefined> {
  if (Number(request.headers.get("Content-Length")) > maxBytes) return undefined;
  if (request.bodyUsed)
    throw new Error("idempotentHandler needs an unread body. Read a clone of the request before it.");
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Cancelling would wait for the other half of the clone.
  for await (const chunk of request.clone().body?.values({ preventCancel: true }) ?? []) {
    if ((size += chunk.length) > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** What a retry must repeat: the query in any order, and JSON or a form with its fields in any order. */
export async function comparable({ url, headers }: Request, body: Buffer<ArrayBuffer>): Promise<unknown> {
  const query = new URL(url).searchParams;
  query.sort();
  try {
    // A browser picks another boundary each time it sends a form.
    if (/^multipart\/form-data/i.test(headers.get("Content-Type") ?? "")) {
      return { query: [...query], form: await formEntries(await new Response(body, { headers }).formData()) };
    }
    const json: unknown = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(body), exactly);
    // A lone value has no fields to put in order, and may be plain text: "1.10" is not version "1.1".
    if (typeof json === "object") return { query: [...query], json };
  } catch {
    // Neither JSON nor a form.
  }
  return { query: [...query], bytes: body };
}

/** Two ids past 2^53 can parse to one number, so such a body is compared as bytes. */
function exactly(_name: string, value: unknown): unknown {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) throw new RangeError();
  return value;
}

/** A body can be read once, and the handler runs again after a conflict. Keeps the class, such as NextRequest. */
export function unread<R extends Request>(request: R, body: Buffer<ArrayBuffer>): R {
  if (!request.bodyUsed) return request;
  const { url, method, headers, signal } = request;
  const copy = Reflect.construct(request.constructor, [url, { method, headers, signal, body }]) as R;
  return Object.assign(copy, Object.fromEntries(Object.entries(request)));
}
