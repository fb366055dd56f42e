/** Whatever is unfinished by then is safe to drop: it rolls back, or its job is taken up again. */
const GRACE_MS = 5000;

/** Stops in good order on Ctrl-C, SIGTERM or a closed terminal, and exits regardless after a few seconds. */
export function stopOnSignal(stop: () => Promise<void>): void {
  let stopping = false;
  const begin = (): void => {
    // Ctrl-C arrives twice under npm: once from the terminal, and once passed on.
    if (stopping) return;
    stopping = true;
    setTimeout(() => process.exit(0), GRACE_MS);
    void stop().finally(() => process.exit(0));
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, begin);

  // npm passes a signal to its shell, and some shells die without passing it on. Then we have a new parent.
  const parent = process.ppid;
  if (process.env.npm_lifecycle_event) setInterval(() => process.ppid !== parent && begin(), 250).unref();
}
