import { count, type Counts, type Judgement } from "./run";

/** What one attempt asked for, and what its client heard. */
export interface Exchange {
  guestId: string;
  quantity: number;
  heard: { ownerId: string | undefined; quantity: number | undefined } | "empty" | "refused" | "nothing";
}

export interface Evidence extends Counts {
  exchanges: Exchange[];
  /** Whether a key was left with no answer, and nothing running to give it one. */
  unfinishedKey: boolean;
}

export interface Expectation {
  expectedOrders: number;
  /** Whether the right answer to the last attempt is a refusal. */
  endsRefused?: boolean;
  /** What a correct cell counts, if not orders. There is one for each order. */
  counted?: "charge";
}

/** Knows nothing of the variant: all four are held to the same evidence. */
export function judge(evidence: Evidence, expected: Expectation): Judgement {
  const flaw = worstFlaw(evidence, expected);
  if (flaw) return { verdict: "wrong", outcome: flaw };
  return { verdict: "correct", outcome: count(evidence.orders, expected.counted ?? "order") };
}

function worstFlaw(evidence: Evidence, { expectedOrders, endsRefused }: Expectation): string | undefined {
  const { exchanges, unfinishedKey, orders, charges, receipts } = evidence;
  const answers = exchanges.flatMap(({ heard, ...asked }) =>
    typeof heard === "object" ? { asked, heard } : [],
  );
  const hearing = (what: Exchange["heard"]): number => exchanges.filter(({ heard }) => heard === what).length;

  if (answers.some(({ asked, heard }) => heard.ownerId !== asked.guestId)) return "someone else's order";
  if (unfinishedKey) return "stuck";
  if (orders !== expectedOrders) return count(orders, "order");
  if (charges !== orders) return count(charges, "charge");
  if (receipts !== orders) return count(receipts, "receipt");
  if (answers.some(({ asked, heard }) => heard.quantity !== asked.quantity)) return "the wrong order";
  if (hearing("empty")) return count(hearing("empty"), "empty answer");
  if (hearing("refused") !== (endsRefused ? 1 : 0)) return count(hearing("refused"), "refusal");
  if (exchanges.at(-1)?.heard === "nothing") return "no answer";
}
