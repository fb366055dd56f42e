// The process under load. It runs no workers: a charge would spend its time in whichever run came next.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { createHTTPHandler } from "@trpc/server/adapters/standalone";
import { openDatabase } from "../../../src/cli/database/open";
import { startServices } from "../../../src/cli/services";
import { prismaStore } from "../../../src/idempotency/prisma";
import { idempotencyContext } from "../../../src/idempotency/trpc";
import { createTables } from "../../../src/lab/run/tables";
import { guestOf } from "../../../src/server/guest";
import { serveTrpc } from "../../../src/server/http/trpc-door";
import { createContenders } from "./contenders";
import { countWaiting, releaseSlowKey } from "./slow-key";

const opened = new Map();
let services, endPurge;

/** Only the middleware logs its attempts, so that line is left out, as it is for the others. */
const log = (event, fields) => event === "attempt" || console.error(event, fields);

const STACKS = {
  standalone: (router) =>
    createHTTPHandler({
      router,
      basePath: "/api/trpc/",
      createContext(options) {
        const headers = { get: (name) => options.req.headers[name.toLowerCase()] };
        const guestId = guestOf(headers, services.guests);
        return { ...services, guestId, idempotency: idempotencyContext(options) };
      },
    }),

  async next(router) {
    globalThis.serveContenders = (request) => serveTrpc("/api/trpc", router, services, request);
    const { default: createNext } = await import("next");
    const next = createNext({ dir: join(import.meta.dirname, "next") });
    await next.prepare();
    return next.getRequestHandler();
  },
};

/** What the load process can ask for. */
const commands = {
  async listen({ stack, redis }) {
    const server = createServer({ keepAliveTimeout: 0 }, await STACKS[stack](await createContenders(redis)));
    // The backlog has room for a whole storm.
    await once(server.listen({ host: "127.0.0.1", port: 0, backlog: 2048 }), "listening");
    return server.address().port;
  },

  /** Serves from this database from now on. */
  async use(url) {
    if (!opened.has(url)) {
      const { pool } = await openDatabase({ url });
      await createTables(pool);
      opened.set(url, (await startServices(pool, log)).services);
    }
    services = opened.get(url);
  },

  guests: (count) => Array.from({ length: count }, () => services.guests.issue()),
  cpu: () => process.cpuUsage(),
  countWaiting,
  releaseSlowKey,

  memory() {
    globalThis.gc();
    return process.memoryUsage();
  },

  /** The store's own purge, on a client that finds nothing more to delete once `endPurge` is called. */
  startPurge() {
    const { db } = services;
    let state = "running";
    const $executeRaw = async (...statement) => (state === "running" ? db.$executeRaw(...statement) : 0);
    const purging = prismaStore({ idempotencyKey: db.idempotencyKey, $executeRaw })
      .purge()
      .finally(() => (state = "ended"));
    endPurge = () => {
      if (state === "ended") throw new Error("The purge ran out of expired keys before the run ended.");
      state = "ending";
      return purging;
    };
  },
  endPurge: () => endPurge(),
};

process.on("message", async ([command, argument]) => process.send([await commands[command](argument)]));
process.on("disconnect", () => process.exit());
