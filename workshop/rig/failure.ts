/** A check that did not hold: what happened, and where to look. */
export class Failure extends Error {
  constructor(
    happened: string,
    readonly hint: string,
  ) {
    super(happened);
  }
}

export function insist(holds: boolean, happened: string, hint: string): asserts holds {
  if (!holds) throw new Failure(happened, hint);
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
