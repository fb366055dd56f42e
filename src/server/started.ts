import { shared } from "./shared";

/** Tells the command line that src/instrumentation.ts has finished. Next's `prepare` does not wait for that. */
export const started = shared("started", () => {
  let resolve = (): void => {};
  const promise = new Promise<void>((done) => (resolve = done));
  return { promise, resolve };
});
