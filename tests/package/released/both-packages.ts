// An app that is part of the way from `order-once/*` to the new package, and so holds two copies of the library.
import { afterCommit, once } from "@order-once/idempotency";
import { ambient } from "@order-once/idempotency/prisma";
import * as newer from "@order-once/idempotency/trpc";
import * as older from "order-once/trpc";
import type { TRPCError } from "@trpc/server";
import { db } from "./db";
import { keys, protectedProcedure, t } from "./trpc";

const imported = ambient(db);

async function across(userId: string, middleware: typeof newer, other: typeof newer) {
  let [runs, commits] = [0, 0];
  const keyed = protectedProcedure.use(middleware.idempotent({ store: keys, scope: (ctx) => ctx.userId }));
  const router = t.router({
    book: keyed.mutation(async () => {
      await imported.booking.create({ data: { seat: "1A", userId } });
      await once({ store: keys, scope: userId, key: "inner" }, () => afterCommit(() => void commits++));
      if (++runs === 1) throw new Error("The first run fails after its write.");
    }),
    refuse: keyed.mutation(() => {
      throw new other.Rejection({ code: "CONFLICT", message: "Taken.", details: { left: 0 } });
    }),
  });
  const caller = (key: string) => router.createCaller({ db, userId, idempotency: { key } });

  for (let sent = 0; sent < 3; sent++) await caller("book").book().catch(String);
  const mark = await caller("refuse")
    .refuse()
    .catch((error: TRPCError) => other.errorMark(error));
  return { runs, commits, rows: await db.booking.count({ where: { userId } }), mark };
}

console.log(JSON.stringify([await across("older", older, newer), await across("newer", newer, older)]));
process.exit();
