import type { Db } from "../../src/server/db";
import type { PrismaClient } from "../../src/server/generated/client";
import { insist } from "./failure";

export type Moment = "before the order" | "after the order" | "after the commit";

/** One life of a server, from its start to its crash. */
export interface Life {
  /** Marks a moment in an attempt. If the server is to crash there, this never returns. */
  reach: (moment: Moment) => Promise<void>;
  /** A database client for one attempt. */
  connect: () => PrismaClient;
  end: () => void;
  ended: Promise<void>;
}

const forever = new Promise<never>(() => {});
const CRASH = new Error("The server crashed");

/**
 * Does to an attempt what `kill -9` would: its open transaction rolls back, and no more of its code runs,
 * not even a `catch` or a `finally`. A real kill would take the embedded database with it.
 */
export function startLife(db: PrismaClient, crashAt: Moment | undefined): Life {
  let end = (): void => {};
  const ended = new Promise<void>((resolve) => (end = resolve));

  async function reach(moment: Moment): Promise<void> {
    if (moment !== crashAt) return;
    end();
    await forever;
  }

  function connect(): PrismaClient {
    let open = false;

    async function transaction<T>(work: (tx: Db) => Promise<T>): Promise<T> {
      open = true;
      const result = await db
        .$transaction((tx) => Promise.race([work(tx), ended.then(() => Promise.reject(CRASH))]))
        .catch((error: unknown) => {
          if (error === CRASH) return forever;
          throw error;
        })
        .finally(() => (open = false));
      await reach("after the commit");
      return result;
    }

    return new Proxy(db, {
      get(target, name): unknown {
        // On a server this mistake commits in silence. Here it would wait for the only connection.
        insist(
          !open,
          "ctx.db was used while the transaction was open, so that query is not part of it.",
          "Inside the transaction use tx, and hand it to the resolver: next({ ctx: { db: tx } }).",
        );
        return name === "$transaction" ? transaction : Reflect.get(target, name);
      },
    });
  }

  return { reach, connect, end, ended };
}
