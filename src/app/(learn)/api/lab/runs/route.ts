import { TRPCError } from "@trpc/server";
import { z } from "zod";
import { runScenario } from "../../../../../lab/run/run-scenario";
import { SCENARIO_IDS } from "../../../../../lab/scenarios";
import { runningLab } from "../../../../../lab/start-lab";
import { VARIANT_IDS } from "../../../../../lab/variants/names";
import { env } from "../../../../../server/env";
import { jsonRoute } from "../../../../../server/http/json-route";

const oneOf = <Id extends string>(ids: readonly Id[]) =>
  z
    .string(`Choose one of ${ids.join(", ")}.`)
    .trim()
    .toLowerCase()
    .pipe(z.enum(ids, `Choose one of ${ids.join(", ")}.`));

/** A caller picks a cell and nothing else: every count and delay is fixed by the scenario. */
const cellInput = z.object({ scenario: oneOf(SCENARIO_IDS), variant: oneOf(VARIANT_IDS) });

async function run({ body, request }: { body: unknown; request: Request }): Promise<Response> {
  const { data: cell, error } = cellInput.safeParse(body ?? {});
  if (!cell) throw new TRPCError({ code: "BAD_REQUEST", cause: error });
  const lab = await runningLab();
  const result = await lab.admit(cell, () => {
    // Whoever has left while waiting gives up their turn.
    if (request.signal.aborted) throw new TRPCError({ code: "CLIENT_CLOSED_REQUEST" });
    return runScenario(lab, cell);
  });
  return Response.json(result);
}

export const { GET, POST, PUT, PATCH, DELETE } = jsonRoute(env.LAB ? { POST: run } : {});
