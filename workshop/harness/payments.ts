import type { Order } from "../../src/server/generated/client";
import { HOUR_MS, type Db, type Payments } from "../kit";
import type { Attempt } from "./attempt";
import { dropConnections, forever } from "./connections";
import { db, watchCalls } from "./database";
import { insist } from "./failure";
import type { Harness } from "./harness";
import type { Loaded } from "./load";
import { createProvider, type Provider } from "./provider";
import type { OrderInput } from "./router";
import type { Moment } from "./server";

/** What can go wrong in the first run of a job, at its call to the provider. */
export type JobFault = "request lost" | "answer lost" | "worker dies";

/** A shop that takes payments through the file under test. Each order and each run of a job is a new process. */
export interface PayingShop {
  provider: Provider;
  /** With `loseCharge`, the provider's answer is lost if the resolver itself calls it. */
  order: (
    key: string,
    options?: { crashAt?: Moment; input?: OrderInput; loseCharge?: boolean },
  ) => Promise<Attempt>;
  /** Starts another payment for the one order, as when the guest tries their card again. */
  payAgain: () => Promise<void>;
  /** Takes every job from the queue. */
  takeJobs: () => Promise<string[]>;
  /** Runs each job until it returns without an error. */
  runJobs: (fault?: JobFault) => Promise<void>;
  /** As when a slow worker's job is handed to a second one. */
  runJobTwiceAtOnce: (paymentId: string) => Promise<void>;
  hasRunJob: () => boolean;
}

const DAY_MS = 24 * HOUR_MS;

const NO_ANSWER = "The provider did not answer";

const FAULTS: Record<JobFault, string> = {
  "request lost": "The job's request never reaches the provider.",
  "answer lost": "The provider does its work, and its answer is lost.",
  "worker dies": "The provider does its work, and the worker dies before it hears.",
};

export function openPayingShop(harness: Harness): PayingShop {
  const provider = createProvider();
  let hasRunJob = false;
  const enqueue: Payments["enqueue"] = async (tx, paymentId) => {
    // The checks run a file without checking its types.
    if (!tx?.$executeRaw) throw new Error("enqueue() takes two arguments: shop.db, and the payment's id.");
    await tx.$executeRaw`INSERT INTO "Job" VALUES (${paymentId})`;
  };

  const startPayment = (file: Loaded, tx: Db, order: Order, charge = provider.charge): Promise<void> =>
    file.get<(shop: Payments, order: Order) => Promise<void>>("startPayment")(
      { db: tx, enqueue, charge },
      order,
    );

  async function runOn(worker: Loaded, paymentId: string, fault?: JobFault): Promise<void> {
    hasRunJob = true;
    const chargeJob = worker.get<(shop: Payments, paymentId: string) => Promise<void>>("chargeJob");
    let faulted = false;
    let die = (): void => {};
    const died = new Promise<never>((_, reject) => (die = reject));

    const charge: Payments["charge"] = async (payment, options) => {
      harness.noteWait();
      if (!fault || faulted) return provider.charge(payment, options);
      faulted = true;
      harness.events.push(FAULTS[fault]);
      if (fault !== "request lost") await provider.charge(payment, options);
      if (fault !== "worker dies") throw new Error(NO_ANSWER);
      worker.unload();
      dropConnections();
      die();
      return forever();
    };

    harness.events.push("A worker runs the job.");
    try {
      await Promise.race([
        chargeJob({ db: watchCalls(db, harness.noteWait), enqueue, charge }, paymentId),
        died,
      ]);
    } catch (error) {
      // After the fault any error is a fair way to ask for another run, however it was wrapped.
      if (!faulted) throw error;
      await harness.passTime(HOUR_MS, "An hour passes.");
      await runOn(await harness.load(), paymentId);
    }
  }

  async function takeJobs(): Promise<string[]> {
    const jobs = await db.$queryRaw<{ paymentId: string }[]>`DELETE FROM "Job" RETURNING "paymentId"`;
    const ids = jobs.map(({ paymentId }) => paymentId);
    insist(
      (await db.payment.count({ where: { id: { in: ids.map(String) } } })) === new Set(ids).size,
      "A job was enqueued with an id that no payment has.",
      "Enqueue the payment's id.",
    );
    return ids;
  }

  return {
    provider,
    takeJobs,
    hasRunJob: () => hasRunJob,
    async runJobTwiceAtOnce(paymentId) {
      const workers = [await harness.load(), await harness.load()];
      await harness.together(...workers.map((worker) => () => runOn(worker, paymentId)));
    },
    async order(key, { crashAt, input, loseCharge } = {}) {
      let lost = false;
      const charge: Payments["charge"] = async (payment, options) => {
        const answer = await provider.charge(payment, options);
        if (!loseCharge || lost) return answer;
        lost = true;
        harness.events.push(FAULTS["answer lost"]);
        throw new Error(NO_ANSWER);
      };
      const file = await harness.load();
      const shop = await harness.startShop({
        solution: "6-expiry",
        crashAt,
        afterOrder: (tx, order) => startPayment(file, tx, order, charge),
        metFault: () => lost,
      });
      // The server is gone by the time a worker runs, and so is anything that it only meant to do later.
      return shop.send({ key, input }).finally(file.unload);
    },
    async payAgain() {
      const [file, order] = [await harness.load(), await db.order.findFirstOrThrow()];
      harness.events.push("The guest tries the same card again.");
      await db.$transaction((tx) => startPayment(file, watchCalls(tx, harness.noteWait), order));
    },
    async runJobs(fault) {
      for (let jobs = await takeJobs(); jobs.length > 0; jobs = await takeJobs()) {
        for (const paymentId of jobs) await runOn(await harness.load(), paymentId, fault);
        // A job may enqueue itself again in place of throwing. The fault strikes once.
        fault = undefined;
        harness.noteWait();
      }
    },
  };
}

/** How long until 23:30 UTC, so that a job's second run falls on another date as well as in another hour. */
export const untilLateEvening = (): number => (2 * DAY_MS - HOUR_MS / 2 - (Date.now() % DAY_MS)) % DAY_MS;
