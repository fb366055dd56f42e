/**
 * The tRPC middleware replaces `ctx.db` with the keyed transaction. If `ctx.db` was more than the store's own client,
 * the resolver would lose that part, such as a tenant's filter, and no query would fail to show it.
 */
import type { Claim } from "../core/store";

export const CALLERS_TRANSACTION =
  "`ctx.db` is in a transaction already, whose settings and writes the keyed one would not share. " +
  "Put the middleware that opens it after `idempotent`, and let it open its transaction on `ctx.db`.";

export const ANOTHER_CLIENT =
  "`ctx.db` is not the store's client, and the resolver would lose its filters or its database. " +
  "Make the store from that client, as in `store: (ctx) => …`, or make `ctx.db` an extension of the store's.";

/** The options of pg and postgres.js, and those of Prisma, that say who connects to which database. */
const ADDRESS = "connectionString host port database user options connection schema db url".split(" ");

/** Throws unless a second, plain client reaches the same database in the same way, or the app chose the store. */
export function requireSameAddress(claim: Claim, theirs: unknown, ours: unknown): void {
  const addressOf = (options: unknown): string => JSON.stringify(options, ADDRESS);
  if (!claim.storeIsChosen && addressOf(theirs) !== addressOf(ours)) throw new Error(ANOTHER_CLIENT);
}
