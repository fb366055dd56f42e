/** A check that did not hold. The message says only what was seen, and a hint is given only on evidence. */
export class Failure extends Error {
  constructor(
    seen: string,
    readonly hint?: string | false,
  ) {
    super(seen);
  }
}

/** The file went on and on. The report adds the line at which it last waited. */
export class NeverFinished extends Failure {
  constructor(seen = "Your code never finished.", hint?: string) {
    super(seen, hint);
  }
}

/** Write a hint as `evidence && "…"`. With no hint, the report lists the attempts and their statements. */
export function insist(holds: boolean, seen: string, hint?: string | false): asserts holds {
  if (!holds) throw new Failure(seen, hint);
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
