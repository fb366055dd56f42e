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
