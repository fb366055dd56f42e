/**
 * The one place where the shop starts, under `npm start` as under `next start`.
 * Next calls this once as its server starts, and serves no request until it has finished.
 */
export async function register(): Promise<void> {
  // Next also compiles this file for its edge runtime, which has none of Node's modules.
  if (process.env.NEXT_RUNTIME === "nodejs") {
    const { exitWith } = await import("./server/start-error");
    try {
      const { env } = await import("./server/env");
      const { startShop } = await import("./shop/start");
      await startShop({ dataDir: env.DATA_DIR });
    } catch (error) {
      exitWith(error);
    }
    // Without this variable Next handles the signals, and exits without waiting for the jobs that are running.
    if (process.env.NEXT_MANUAL_SIG_HANDLE) (await import("./server/stop")).stopOnSignal();
  }
}
