import { shopRouter } from "../../shop/router";
import type { Variant } from "./variant";

/** The shop's own router, as it is. */
export const protectedShop: Variant = () => ({
  router: shopRouter,
  async keyRows(db, { guestIds }) {
    const where = { scope: { in: guestIds } };
    const rows = await db.idempotencyKey.findMany({ where, orderBy: { createdAt: "asc" } });
    return rows.map(({ key, scope, fingerprint, expiresAt, answer }) => ({
      key,
      scope,
      fingerprint,
      expiresAt: expiresAt.toISOString(),
      answer,
    }));
  },
});
