import type { Store } from "../idempotency/prisma";
import type { Db } from "./db";
import type { PrismaClient } from "./generated/client";
import type { Guests } from "./guest";
import type { Queue } from "./jobs";
import type { Log } from "./log";

export interface Queues {
  charge: Queue;
  receipt: Queue;
}

/** What a request needs from the running process. */
export interface Services {
  db: PrismaClient;
  keys: Store<Db>;
  queues: Queues;
  guests: Guests;
  log: Log;
}
