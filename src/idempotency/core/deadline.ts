/** Hands `work` a promise to race against, and leaves no timer behind. */
export async function withDeadline<T>(
  ms: number,
  work: (deadline: Promise<"late">) => Promise<T>,
): Promise<T> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    return await work(new Promise((resolve) => (timer = setTimeout(() => resolve("late"), ms))));
  } finally {
    clearTimeout(timer);
  }
}

/** Work that never returns would otherwise keep its duplicates waiting for good. */
export function withinLimit<T>(transactionMs: number, working: Promise<T>): Promise<T> {
  return orThrowAfter(transactionMs, working, `The work ran past transactionMs (${transactionMs} ms).`);
}

/** By default, a pool waits for a free connection for ever. */
export function withinConnectMs<T>(connectMs: number, waiting: Promise<T>): Promise<T> {
  return orThrowAfter(connectMs, waiting, "The database did not answer within connectMs.");
}

function orThrowAfter<T>(ms: number, pending: Promise<T>, message: string): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(message)), ms);
    void pending.then(resolve, reject).then(() => clearTimeout(timer));
  });
}
