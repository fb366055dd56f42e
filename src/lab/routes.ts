import { TRPCError } from "@trpc/server";
import { z } from "zod";
import { servePlain, type Route } from "../server/http/plain-door";
import { serveTrpc } from "../server/http/trpc-door";
import type { Services } from "../server/services";
import { serveShop } from "../shop/routes";
import { createFrontRouter } from "./front-router";
import type { App, Lab } from "./lab";
import { runScenario } from "./run/run-scenario";
import { SCENARIO_IDS } from "./scenarios";
import { VARIANT_IDS } from "./variants/names";

const oneOf = <Id extends string>(ids: readonly Id[]) =>
  z
    .string(`Choose one of ${ids.join(", ")}.`)
    .trim()
    .toLowerCase()
    .pipe(z.enum(ids, `Choose one of ${ids.join(", ")}.`));

/** A caller picks a cell and nothing else: every count and delay is fixed by the scenario. */
const cellInput = z.object({ scenario: oneOf(SCENARIO_IDS), variant: oneOf(VARIANT_IDS) });

const runRoute = (services: Services, lab: Lab, { signal }: Request): Route => ({
  method: "POST",
  path: /^\/api\/lab\/runs$/,
  answer({ body }) {
    const { data: cell, error } = cellInput.safeParse(body ?? {});
    if (!cell) throw new TRPCError({ code: "BAD_REQUEST", cause: error });
    return lab.admit(cell, () => {
      // Whoever has left while waiting gives up their turn.
      if (signal.aborted) throw new TRPCError({ code: "CLIENT_CLOSED_REQUEST" });
      return runScenario(services, lab, cell);
    });
  },
});

/** The lab's routes, in front of the shop's. With no lab they fall through to the shop's 404. */
export function serveApi({ services, lab }: App, request: Request): Promise<Response> {
  const { pathname } = new URL(request.url);
  if (!lab || !pathname.startsWith("/api/lab/")) return serveShop(services, request);
  return pathname.startsWith("/api/lab/trpc/")
    ? serveTrpc("/api/lab/trpc", createFrontRouter(lab), services, request)
    : servePlain([runRoute(services, lab, request)], services, request);
}
