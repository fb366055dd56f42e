import { TRPCError } from "@trpc/server";
import { z } from "zod";
import { runCell } from "../../../../../lab/run/run-cell";
import { createRunQueue } from "../../../../../lab/run/share";
import { SCENARIO_IDS } from "../../../../../lab/scenarios";
import { VARIANT_IDS } from "../../../../../lab/variants/names";
import { env } from "../../../../../server/env";
import { guestOf } from "../../../../../server/guest";
import { jsonRoute } from "../../../../../server/http/json-route";

const oneOf = <Id extends string>(ids: readonly Id[]) =>
  z
    .string(`Choose one of ${ids.join(", ")}.`)
    .trim()
    .toLowerCase()
    .pipe(z.enum(ids, `Choose one of ${ids.join(", ")}.`));

/** A caller picks a cell and nothing else: every count and delay is fixed by the scenario. */
const cellInput = z.object({ scenario: oneOf(SCENARIO_IDS), variant: oneOf(VARIANT_IDS) });

const runInTurn = createRunQueue(runCell);

async function run({ body, request }: { body: unknown; request: Request }): Promise<Response> {
  const { data: cell, error } = cellInput.safeParse(body ?? {});
  if (!cell) throw new TRPCError({ code: "BAD_REQUEST", cause: error });
  return Response.json(await runInTurn(cell, { signal: request.signal, guestId: guestOf(request.headers) }));
}

export const { GET, POST, PUT, PATCH, DELETE } = jsonRoute(env.LAB ? { POST: run } : {});
