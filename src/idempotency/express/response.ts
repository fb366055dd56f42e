import { ServerResponse, type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import { Writable } from "node:stream";

const HEADER_METHODS = [
  ...(["setHeader", "setHeaders", "appendHeader", "removeHeader", "writeHead", "flushHeaders"] as const),
  ...(["getHeader", "getHeaders", "getHeaderNames", "hasHeader"] as const),
];
const FIELDS = ["statusCode", "statusMessage", "headersSent", "writableEnded", "locals", "req"];
/** All of a response that reads or writes the answer. Express's own methods are built on these. */
export const MEMBERS = [...HEADER_METHODS, "write", "end", ...FIELDS];

/**
 * The response of one run. It has no socket, and calls `answered` when the handler ends it.
 * The `earlier` headers, such as CORS or a request id, are there to be read, and are no part of the answer.
 */
export function draftOf(
  real: ServerResponse,
  request: IncomingMessage,
  earlier: OutgoingHttpHeaders,
  answered: (response: Response) => void,
): ServerResponse {
  const draft = new ServerResponse(request);
  // Until one header has been set, Node does not keep those that are passed to `writeHead`.
  draft.setHeader("Trailer", "").removeHeader("Trailer");
  for (const [name, value] of Object.entries(structuredClone(earlier))) draft.setHeader(name, value!);

  const chunks: Buffer[] = [];
  const body = new Writable({ write: (chunk: Buffer, _, done) => (chunks.push(chunk), done()) });
  // A write after the end is too late for the answer, and must not end the process.
  body.on("error", () => {});

  function write(method: "write" | "end", args: unknown[]): void {
    // A later middleware may have wrapped `writeHead`, to add its headers.
    if (!draft.headersSent) draft.writeHead.call(real, draft.statusCode);
    Reflect.apply(body[method].bind(body), body, args);
  }

  function end(...args: unknown[]): ServerResponse {
    if (body.writableEnded) return real;
    write("end", args);
    Object.assign(draft, { finished: true });
    const { statusCode: status, statusMessage: statusText } = draft;
    const headers = Object.entries(draft.getHeaders())
      .filter(([name, value]) => String(value) !== String(earlier[name]))
      .flatMap(([name, value]) => [value].flat().map((each): [string, string] => [name, String(each)]));
    const content = [204, 205, 304].includes(status) ? null : Buffer.concat(chunks);
    answered(new Response(content, { status, statusText, headers }));
    return real;
  }

  // Each is called as a method of the real response, and a chain of calls must go on with that one.
  for (const name of HEADER_METHODS) {
    const method = draft[name].bind(draft) as (...args: unknown[]) => unknown;
    const chained = (result: unknown): unknown => (result === draft ? real : result);
    Object.assign(draft, { [name]: (...args: unknown[]) => chained(method(...args)) });
  }
  return Object.assign(draft, { end, write: (...args: unknown[]) => (write("write", args), true) });
}

/** Returns a function that takes off what has been put on a response since, such as a wrapper around `json`. */
export function unwrapperOf(response: ServerResponse): () => void {
  const before = Object.getOwnPropertyDescriptors<object>(response);
  return () => {
    for (const name of Object.keys(response)) {
      if (!before[name]) Reflect.deleteProperty(response, name);
      else if (typeof before[name].value === "function") Object.defineProperty(response, name, before[name]);
    }
  };
}

export async function send(answer: Response, response: ServerResponse): Promise<void> {
  const body = Buffer.from(await answer.arrayBuffer());
  // An earlier middleware may have answered while this attempt waited, as one with a time limit does.
  if (response.headersSent) return;
  for (const [name, value] of answer.headers) {
    response.setHeader(name, name === "set-cookie" ? answer.headers.getSetCookie() : value);
  }
  Object.assign(response, { statusCode: answer.status, statusMessage: answer.statusText }).end(body);
}
