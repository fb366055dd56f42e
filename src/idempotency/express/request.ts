import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import type { Request } from "express";
import { copyOf } from "../fetch/earlier-state";
import { readBytes, type Body, type Head } from "../fetch/request";

/** A file as multer leaves it, in memory or on disk. */
interface Upload {
  fieldname: string;
  originalname: string;
  buffer?: Buffer;
  path?: string;
}

/** What parsers leave on a request. `rawBody` is where NestJS, Firebase and many apps keep the bytes. */
interface Parsed {
  body?: unknown;
  _body?: boolean;
  rawBody?: unknown;
  file?: Upload;
  files?: Upload[] | Record<string, Upload[]>;
}

const PARSER_GOES_AFTER =
  "A middleware has read this request's body, and left too little of it to tell a retry from another request. " +
  "Put that middleware after `idempotent`.";

/** The method, URL and headers in the shape of a web `Request`. The host is not compared, so any will do. */
export function headOf({ method, originalUrl, headers }: Request): Head {
  const url = `http://host${originalUrl.replace(/^\w+:\/\/[^/]*/, "")}`;
  return { method, url, headers: new Headers(headers as Record<string, string>) };
}

export async function bodyOf(request: Request, maxBytes: number): Promise<Body | undefined> {
  if (!request.readableDidRead) {
    // What is past the limit is read and dropped, or the client could not use this connection again.
    return readBytes(request.iterator({ destroyOnReturn: false }), maxBytes).finally(() => request.resume());
  }
  const { body, _body, rawBody, file, files } = request as Parsed;
  const bytes = [rawBody, body].find((each) => Buffer.isBuffer(each));
  if (bytes) return readBytes([bytes], maxBytes);

  const uploads = [file ?? [], ...Object.values<Upload | Upload[]>(files ?? [])].flat();
  // Express 4's JSON parser leaves `{}` for a body of any other type, whoever reads that.
  const isEmpty = typeof body === "object" && Object.keys(body ?? {}).length + uploads.length === 0;
  // Multer's `body` has no prototype, and Express 4's parsers set `_body` when they have read one.
  const wasParsed = () => _body || (body && !Object.getPrototypeOf(body)) || request.is(["json", "+json"]);
  if (body === undefined || (isEmpty && !wasParsed())) throw new Error(PARSER_GOES_AFTER);
  return { json: body, files: uploads.length > 0 ? await Promise.all(uploads.map(describe)) : undefined };
}

/** What a retry must repeat of an upload. That leaves out its name on disk, which is new in each attempt. */
async function describe({ fieldname, originalname, buffer, path }: Upload): Promise<string[]> {
  if (!buffer && !path) throw new Error(PARSER_GOES_AFTER);
  const hash = createHash("sha256");
  for await (const chunk of buffer ? [buffer] : createReadStream(path!)) hash.update(chunk as Buffer);
  return [fieldname, originalname, hash.digest("hex")];
}

/**
 * The request for one run. It starts with `fields` in place of the real request's, and keeps what the run puts on it.
 * With `bodyToReplay`, a parser can read it.
 */
export function requestForRun(request: Request, bodyToReplay: Body | undefined, fields: object): Request {
  const own = Object.create(request, Object.getOwnPropertyDescriptors(fields)) as Request;
  if ("body" in request) own.body = copyOf<unknown>(request.body);
  if (bodyToReplay) {
    Reflect.apply(Readable, own, [{ autoDestroy: false, read() {} }]);
    own.push(bodyToReplay);
    own.push(null);
    // Express's parsers pass over the body of a client that has hung up, and the handler would run without it.
    Object.assign(own, { socket: Object.create(request.socket, { readable: { value: true } }) as unknown });
  }
  // A mounted app sets the prototype, which would cut this object off from the request.
  return new Proxy(own, { setPrototypeOf: (_, prototype) => Reflect.setPrototypeOf(request, prototype) });
}

/**
 * Express's router and the app's error handlers read the real request. So what a run's handlers put on theirs, such as
 * a rewritten `url` or a tenant, is copied there, and taken back before another run.
 */
export class SharedChanges {
  private readonly before = new Map<string, unknown>();

  constructor(private readonly request: object) {}

  copyFrom(own: Request): void {
    for (const [name, value] of Object.entries(own)) {
      // The run's own stream, socket, app and `next` must not replace the real request's.
      if (/^(_.*|socket|app|next)$/.test(name)) continue;
      if (!this.before.has(name)) this.before.set(name, Reflect.get(this.request, name));
      Reflect.set(this.request, name, value);
    }
  }

  undo(): void {
    // Express is part of the way through its routers, and keeps its place in these fields.
    for (const name of ["url", "baseUrl", "params", "route"]) this.before.delete(name);
    for (const [name, value] of this.before) Reflect.set(this.request, name, value);
  }
}

/** The fields of a request that are Node's and Express's own, or that each run gets afresh in another way. */
const NOT_APP_STATE = /^(_.*|body|rawBody|session|params|route|rawHeaders|rawTrailers|socket|client|res)$/;

/** What earlier middleware has put on the request. */
export const appStateOf = (request: Request): object =>
  Object.fromEntries(Object.entries(request).filter(([name]) => !NOT_APP_STATE.test(name)));
