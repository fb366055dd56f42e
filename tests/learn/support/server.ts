// A real process that serves workshop answers on a PostgreSQL server. It uses none of the harness's stand-ins.
// POST /FILE/order.create runs the middleware in workshop/mine/FILE.ts, and POST /FILE/job runs its chargeJob.
import { PrismaPg } from "@prisma/adapter-pg";
import { fetchRequestHandler } from "@trpc/server/adapters/fetch";
import { PrismaClient } from "../../../src/server/generated/client";
import { serveOnLoopback } from "../../../src/server/http/loopback";
import { createRouter } from "../../../workshop/harness/router";

const db = new PrismaClient({
  adapter: new PrismaPg({ connectionString: process.env.DATABASE_URL, max: 30 }),
  transactionOptions: { maxWait: 60_000, timeout: 60_000 },
});

async function charge(payment, options) {
  const body = JSON.stringify({ paymentId: payment.id, key: options?.idempotencyKey });
  const response = await fetch(process.env.PROVIDER_URL, { method: "POST", body });
  if (!response.ok) throw new Error("The provider did not answer");
  return "succeeded";
}
const enqueue = (tx, id) => tx.$executeRaw`INSERT INTO jobs VALUES (${id})`.then(() => {});

async function handle(req) {
  const [, name, action] = new URL(req.url).pathname.split("/");
  const file = await import(`../../../workshop/mine/${name}.ts`);
  if (action === "job") {
    const job = file.chargeJob({ db, enqueue, charge }, await req.text());
    return new Response(null, { status: await job.then(() => 200).catch(() => 500) });
  }

  const { idempotent } = file.idempotent ? file : await import("../../../workshop/6-expiry/solution");
  async function afterOrder(tx, order) {
    await file.startPayment?.({ db: tx, enqueue, charge }, order);
    if (!req.headers.has("Hang")) return;
    console.log("hanging");
    await new Promise(() => {});
  }
  return fetchRequestHandler({
    endpoint: `/${name}`,
    req,
    router: createRouter(idempotent, { afterOrder }),
    createContext: () => ({ db, headers: req.headers, guestId: req.headers.get("Guest") }),
  });
}

console.log((await serveOnLoopback(handle)).url);
