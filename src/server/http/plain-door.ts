import { STATUS_CODES } from "node:http";
import { getTRPCErrorFromUnknown, type TRPCError } from "@trpc/server";
import { getHTTPStatusCodeFromError } from "@trpc/server/http";
import { createContext, type Context } from "../context";
import { logUnexpected, publicError } from "../errors";
import type { Services } from "../services";
import { readPost } from "./guard";
import { standardHeaders } from "./headers";

export interface Route {
  method: "GET" | "POST";
  /** What its groups capture arrives as `params`. */
  path: RegExp;
  status?: number;
  answer(call: { ctx: Context; body: unknown; params: string[]; query: URLSearchParams }): unknown;
}

/** Serves JSON routes, with errors as problem details (RFC 9457). */
export async function servePlain(routes: Route[], services: Services, request: Request): Promise<Response> {
  const { pathname, searchParams: query } = new URL(request.url);
  const resHeaders = new Headers();
  const respond = (status: number, body: unknown): Response => {
    for (const [name, value] of Object.entries(standardHeaders(status))) resHeaders.set(name, value);
    if (status < 400) return Response.json(body, { status, headers: resHeaders });
    resHeaders.set("Content-Type", "application/problem+json");
    const problem = { type: "about:blank", title: STATUS_CODES[status], status, ...(body as object) };
    return Response.json(problem, { status, headers: resHeaders });
  };

  const here = routes.filter(({ path }) => path.test(pathname));
  if (here.length === 0) return respond(404, { detail: "There is no such route." });
  const route = here.find(({ method }) => method === request.method.replace("HEAD", "GET"));
  if (!route) {
    const allowed = here.map(({ method }) => method).join(", ");
    resHeaders.set("Allow", allowed);
    return respond(405, { detail: `This route takes ${allowed}.` });
  }

  try {
    const body = route.method === "POST" ? (await readPost(request)).json : undefined;
    const ctx = createContext(services, { req: request, resHeaders });
    const params = route.path.exec(pathname)?.slice(1) ?? [];
    return respond(route.status ?? 200, await route.answer({ ctx, body, params, query }));
  } catch (cause) {
    const error = getTRPCErrorFromUnknown(cause);
    logUnexpected(services.log, error);
    return respond(getHTTPStatusCodeFromError(error), problemMembers(error));
  }
}

/** Flattens the mark, so that a refusal and a rejection both have `kind` and `reason` at the top. */
function problemMembers(error: TRPCError): object {
  const { message: detail, fields, idempotency: mark } = publicError(error);
  if (mark?.kind === "rejection") return { detail, kind: mark.kind, ...(mark.details as object | undefined) };
  return { detail, ...mark, fields };
}
