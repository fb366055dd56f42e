import { createHash, randomUUID } from "node:crypto";
import { TRPCError } from "@trpc/server";
import superjson from "superjson";
import { REPLAYED_HEADER } from "../../idempotency/protocol";
import { guestProcedure } from "../../server/trpc";
import { orderInput } from "../../shop/input";
import type { Variant } from "./variant";

/** How long a dead holder blocks its key. A shorter lease would be lost in a shorter pause. */
const LEASE = "30 seconds";
/** A live holder renews its lease, so slow work alone never loses it. Two renewals in a row may fail. */
const RENEW_MS = 10_000;

/**
 * The design that good libraries ship. The key is committed before the work and completed after it, never in
 * the work's transaction. So it holds no connection in between, and the keys can live in any database.
 */
export const lease: Variant = ({ sql, placeOrder }) =>
  guestProcedure.input(orderInput).mutation(async ({ ctx: { guestId, idempotency }, input }) => {
    if (!idempotency?.key) throw new TRPCError({ code: "BAD_REQUEST", message: "Send an Idempotency-Key." });
    const { key, setHeader } = idempotency;
    const fingerprint = createHash("sha256").update(JSON.stringify(input)).digest("hex");
    // Every later write names the holder, so one that has lost its lease cannot touch its successor's row.
    const holder = randomUUID();

    const [claimed] = await sql`
      INSERT INTO lab.leases AS old (scope, key, fingerprint, holder, expires_at)
      VALUES (${guestId}, ${key}, ${fingerprint}, ${holder}, now() + ${LEASE}::interval)
      ON CONFLICT (scope, key) DO UPDATE
      SET fingerprint = ${fingerprint}, holder = ${holder}, answer = NULL, expires_at = excluded.expires_at
      WHERE old.expires_at <= now() AND (old.answer IS NOT NULL OR old.fingerprint = ${fingerprint})
      RETURNING key`;

    if (!claimed) {
      const [row] = await sql<{ fingerprint: string; answer: string | null }>`
        SELECT fingerprint, answer FROM lab.leases WHERE scope = ${guestId} AND key = ${key}`;
      if (row && row.fingerprint !== fingerprint) {
        throw new TRPCError({ code: "UNPROCESSABLE_CONTENT", message: "This key came with other input." });
      }
      if (!row?.answer) {
        setHeader?.("Retry-After", "1");
        throw new TRPCError({ code: "CONFLICT", message: "The first attempt is still running." });
      }
      setHeader?.(REPLAYED_HEADER, "true");
      return superjson.parse(row.answer);
    }

    const renewing = setInterval(() => {
      sql`UPDATE lab.leases SET expires_at = now() + ${LEASE}::interval
          WHERE holder = ${holder} AND answer IS NULL`.catch(() => {});
    }, RENEW_MS);
    try {
      const order = await placeOrder(input).catch(async (error: unknown) => {
        // The work failed, so a retry need not wait for the lease to end.
        await sql`DELETE FROM lab.leases WHERE holder = ${holder}`;
        throw error;
      });
      await sql`
        UPDATE lab.leases SET answer = ${superjson.stringify(order)}, expires_at = now() + interval '24 hours'
        WHERE holder = ${holder}`;
      return order;
    } finally {
      clearInterval(renewing);
    }
  });
