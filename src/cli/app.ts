import type { App } from "../lab/lab";
import { SIMULATOR_KEY } from "../lab/simulator/simulator";
import { startLab } from "../lab/start-lab";
import { describeError, type Log } from "../server/log";
import type { Settings } from "../server/settings";
import { stripeProvider } from "../shop/payments/provider";
import { inboxOnly, smtpMailer } from "../shop/receipts/mailer";
import { startWorkers } from "../shop/workers";
import type { Database } from "./database/open";
import { startServices } from "./services";

/** An expired key counts as new whether or not it has been purged, so this only bounds the table's size. */
const PURGE_EVERY_MS = 60_000;

/** Everything but the web server: the services, the workers, the lab and the purge. */
export async function startApp(
  { pool }: Database,
  settings: Settings,
  log: Log,
): Promise<App & { stop: () => Promise<void> }> {
  const base = await startServices(pool, log);
  const { services, simulator } = base;

  const { STRIPE_SECRET_KEY, STRIPE_API_URL, SMTP_URL } = settings;
  const shopUsesSimulator = !STRIPE_SECRET_KEY && !STRIPE_API_URL;
  const provider = stripeProvider(
    STRIPE_SECRET_KEY ?? SIMULATOR_KEY,
    shopUsesSimulator ? simulator.url : STRIPE_API_URL,
  );
  const lab = settings.LAB ? await startLab(base, { shopUsesSimulator }) : undefined;
  startWorkers(services, provider, SMTP_URL ? smtpMailer(SMTP_URL) : inboxOnly);

  // A backlog can take longer than the interval to clear.
  let running: Promise<unknown> | undefined;
  function purge(): void {
    running ??= services.keys
      .purge()
      .catch((error) => log("purge-error", describeError(error)))
      .finally(() => (running = undefined));
  }
  const purging = setInterval(purge, PURGE_EVERY_MS);
  purge();

  return {
    services,
    lab,
    async stop() {
      clearInterval(purging);
      await base.stop();
      await lab?.stop();
    },
  };
}
