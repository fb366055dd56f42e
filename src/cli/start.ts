import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { setRunningApp } from "../lab/running-app";
import { logToStdout } from "../server/log";
import { StartError, type Settings } from "../server/settings";
import { startApp } from "./app";
import { openDatabase } from "./database/open";
import { listen } from "./listen";
import { ROOT } from "../server/root";
import { stopOnSignal } from "./stop";

/** The database, the workers and Next in one process, so that whatever ends it ends them all. */
export async function start(settings: Settings, { dev }: { dev: boolean }): Promise<void> {
  if (!dev && !existsSync(join(ROOT, ".next", "BUILD_ID"))) {
    throw new StartError("There is no production build. Run `npm run build` first, or use `npm run dev`.");
  }
  Object.assign(process.env, { NODE_ENV: dev ? "development" : "production" });

  // The port first, since it is the quickest thing to fail. Early requests wait for the rest.
  const server = createServer(
    (request, response) => void ready.then(({ handle }) => handle(request, response)),
  );
  const listening = listen(server, settings);
  const ready = listening.then(async ({ port }) => {
    const database = await openDatabase({ url: settings.DATABASE_URL, dataDir: settings.DATA_DIR });
    const app = await startApp(database, settings, logToStdout);
    setRunningApp(app);

    const { default: createNext } = await import("next");
    const next = createNext({ dev, dir: ROOT, hostname: settings.HOST, port, httpServer: server });
    await next.prepare();
    return { database, app, next, handle: next.getRequestHandler() };
  });

  stopOnSignal(async () => {
    const { database, app } = await ready;
    // Development keeps a socket open for hot reloading, and has no shoppers to wait for.
    if (!dev) await new Promise((resolve) => server.close(resolve));
    await app.stop();
    await database.stop();
  });

  await ready;
  const { urls } = await listening;
  console.log(`\nOrder Once is ready at ${urls.join(" and ")}`);
  console.log(
    `Data: ${settings.DATABASE_URL ? "the server at DATABASE_URL" : settings.DATA_DIR}. Ctrl-C stops it.\n`,
  );
}
