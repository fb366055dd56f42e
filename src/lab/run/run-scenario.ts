import { setTimeout as sleep } from "node:timers/promises";
import { TRPCError } from "@trpc/server";
import { db, keys, type Db } from "../../server/db";
import { issueGuest } from "../../server/guest";
import type { Lab } from "../lab";
import { SCENARIOS } from "../scenarios";
import type { Attempt } from "./attempt";
import { judge, type Exchange } from "./judge";
import type { Cell, Run } from "./run";
import { perform } from "./stage";
import { chargeLanes, enrolGuests } from "./tables";

/** About as often as the workers look for jobs. */
const POLL_MS = 200;
/** Long enough for a killed worker's job to be taken up by another. */
const SETTLE_MS = 60_000;

/** Runs one cell with guests of its own, and reads what happened back from the database and the ledger. */
export async function runScenario(lab: Lab, cell: Cell): Promise<Run> {
  const scenario = SCENARIOS[cell.scenario];
  const [guest, otherGuest] = [issueGuest(), issueGuest()];
  const guestIds = [guest.id, otherGuest.id];
  await enrolGuests(db, guestIds, cell);

  const cast = { variant: cell.variant, guest, otherGuest, productId: await plentifulProduct(db) };
  const queues = scenario.losesCharge ? lab.lossyQueues : lab.queues;
  const { attempts, keyRows } = await perform({ db, keys, queues }, cast, scenario.play);
  if (attempts.some((attempt) => attempt.has("failed") && !attempt.has("crashed"))) {
    throw noResult("The server failed in a way that this scenario did not ask for.");
  }

  const where = { guestId: { in: guestIds } };
  await untilSettled(() => db.order.count({ where: { ...where, receipt: null } }));
  const orders = await db.order.findMany({ where, select: { id: true, guestId: true } });
  const counts = {
    orders: orders.length,
    charges: await lab.simulator.ledger.countCharges(orders.map(({ id }) => id)),
    receipts: await db.receipt.count({ where: { order: where } }),
  };

  const exchanges = attempts.map((attempt) => toExchange(attempt, orders));
  const unfinishedKey = keyRows.some(({ answer }) => answer === null);
  return {
    ...cell,
    ...counts,
    ...judge({ ...counts, exchanges, unfinishedKey }, scenario),
    expectedOrders: scenario.expectedOrders,
    lanes: [...attempts.map(({ lane }) => lane), ...(await chargeLanes(db, guest.id))],
    keyRows,
    guestIds,
  };
}

/** A disturbed run is an error, never a cell in the matrix. */
const noResult = (cause: string): TRPCError =>
  new TRPCError({ code: "SERVICE_UNAVAILABLE", message: `${cause} This run has no result: run it again.` });

async function plentifulProduct(db: Db): Promise<string> {
  const product = await db.product.findFirst({ where: { stock: null }, orderBy: { position: "asc" } });
  if (product) return product.id;
  const message = "The lab needs a product whose stock is not counted, so that it uses none up.";
  throw new TRPCError({ code: "PRECONDITION_FAILED", message });
}

async function untilSettled(countUnfinished: () => Promise<number>): Promise<void> {
  const giveUpAt = performance.now() + SETTLE_MS;
  while (await countUnfinished()) {
    if (performance.now() > giveUpAt) throw noResult("The charges and receipts took over a minute.");
    await sleep(POLL_MS);
  }
}

function toExchange(attempt: Attempt, orders: { id: string; guestId: string }[]): Exchange {
  const { script, order } = attempt;
  const heard = order && {
    ownerId: orders.find(({ id }) => id === order.id)?.guestId,
    quantity: order.items[0]?.quantity,
  };
  return {
    guestId: script.guest.id,
    quantity: script.input.items[0]?.quantity ?? 0,
    heard: heard ?? (["empty", "refused"] as const).find((kind) => attempt.has(kind)) ?? "nothing",
  };
}
