import { count, type Counts, type Judgement } from "./result";
import type { Expectation } from "./script";

/** An order in an answer: whose it is in the database, and how many items the answer says it has. */
interface HeardOrder {
  ownerId: string | undefined;
  quantity: number | undefined;
}

/** What one attempt asked for, and what its client heard. */
export interface Exchange {
  guestId: string;
  key: string;
  quantity: number;
  heard: HeardOrder | "empty" | "busy" | "refused" | "nothing";
}

export interface Evidence extends Counts {
  exchanges: Exchange[];
  /** Whether a key was left with no answer, and nothing running to give it one. */
  unfinishedKey: boolean;
}

export const isWrongAnswer = ({ guestId, quantity, heard }: Exchange): boolean =>
  typeof heard === "object" ? heard.ownerId !== guestId || heard.quantity !== quantity : heard === "empty";

/** Knows nothing of the variant: all five are held to the same evidence. */
export function judge(evidence: Evidence, expected: Expectation): Judgement {
  const flaw = worstFlaw(evidence, expected);
  if (flaw) return { verdict: "wrong", outcome: flaw };
  return { verdict: "correct", outcome: count(evidence.orders, expected.counted ?? "order") };
}

function worstFlaw(evidence: Evidence, { expectedOrders, endsRefused }: Expectation): string | undefined {
  const { exchanges, unfinishedKey, orders, charges, receipts, vouchers = orders } = evidence;
  const answers = exchanges.flatMap(({ heard, ...asked }) =>
    typeof heard === "object" ? { asked, heard } : [],
  );
  const hearing = (what: Exchange["heard"]): number => exchanges.filter(({ heard }) => heard === what).length;
  const lastForEachKey = new Map(exchanges.map(({ key, heard }) => [key, heard]));

  if (answers.some(({ asked, heard }) => heard.ownerId !== asked.guestId)) return "someone else's order";
  // A 409 is a fair answer, as long as a retry with that key gets a better one.
  if (unfinishedKey || [...lastForEachKey.values()].includes("busy")) return "stuck";
  if (orders !== expectedOrders) return count(orders, "order");
  if (charges !== orders) return count(charges, "charge");
  if (receipts !== orders) return count(receipts, "receipt");
  if (vouchers !== orders) return count(vouchers, "voucher");
  if (answers.some(({ asked, heard }) => heard.quantity !== asked.quantity)) return "the wrong order";
  if (hearing("empty")) return count(hearing("empty"), "empty answer");
  if (hearing("refused") !== (endsRefused ? 1 : 0)) return count(hearing("refused"), "refusal");
  if (exchanges.at(-1)?.heard === "nothing") return "no answer";
}
