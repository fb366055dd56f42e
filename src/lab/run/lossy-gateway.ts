import { KEY_HEADER, REPLAYED_HEADER } from "../../idempotency/protocol";
import type { Db } from "../../server/db";
import type { VariantId } from "../variants/names";
import { answerText, now, requestText } from "./http-text";
import type { Lane } from "./run";

/**
 * Stands between the charge job and the simulator, and loses the first answer for each order.
 * Any process may take the job, so what has been lost so far is kept in the database.
 */
export async function loseFirstAnswer(db: Db, simulatorUrl: string, request: Request): Promise<Response> {
  const sentAt = now();
  const body = await request.text();
  const [run] = await db.$queryRaw<{ guestId: string; variant: VariantId; calls: number }[]>`
    SELECT "guestId", variant, (SELECT count(*)::int FROM lab.charge_lanes WHERE guest_id = "guestId") AS calls
    FROM "Order" JOIN lab.guests ON guests.id = "guestId"
    WHERE "Order".id = ${new URLSearchParams(body).get("metadata[orderId]")}`;
  if (!run) return new Response(null, { status: 404 });

  const headers = new Headers(request.headers);
  // Flawed on purpose: this variant has no key anywhere, so its charges lose theirs.
  if (run.variant === "unprotected") headers.delete(KEY_HEADER);

  const { pathname } = new URL(request.url);
  const response = await fetch(simulatorUrl + pathname, { method: "POST", headers, body });
  const text = await response.text();
  const lost = run.calls === 0;
  const replayed = response.headers.has(REPLAYED_HEADER);

  const lane: Lane = {
    label: lost ? "Charge" : "Charge again",
    request: requestText(pathname, headers, body),
    answer: lost ? null : answerText(response, text),
    steps: [{ kind: "sent", at: sentAt }],
  };
  if (response.ok) lane.steps.push({ kind: replayed ? "replayed" : "executed", at: now() });
  if (!replayed) lane.steps.push({ kind: lost ? "lost" : response.ok ? "answered" : "failed", at: now() });
  await db.$executeRaw`
    INSERT INTO lab.charge_lanes VALUES (${run.guestId}, ${run.calls}, ${JSON.stringify(lane)}::json)`;

  return lost ? new Response("Gateway Timeout", { status: 504 }) : new Response(text, response);
}
