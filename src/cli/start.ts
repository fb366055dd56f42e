import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { env } from "../server/env";
import { ROOT } from "../server/root";
import { StartError } from "../server/start-error";
import { stopOnSignal } from "../server/stop";
import { listen } from "./listen";

/** `next dev` or `next start`, but on loopback unless HOST says otherwise, and with one line for a mistake. */
export async function start({ dev }: { dev: boolean }): Promise<void> {
  if (!dev && !existsSync(join(ROOT, ".next", "BUILD_ID"))) {
    throw new StartError("There is no production build. Run `npm run build` first, or use `npm run dev`.");
  }
  Object.assign(process.env, { NODE_ENV: dev ? "development" : "production" });

  // The port first, since it is the quickest thing to fail. Early requests wait for the rest.
  const server = createServer((request, response) => {
    if (decodes(request.url)) void ready.then((handle) => handle(request, response));
    else response.writeHead(400, { "Content-Type": "text/plain" }).end("The path has a malformed % escape.");
  });
  const listening = listen(server, env);
  const ready = listening.then(async ({ port }) => {
    // src/instrumentation.ts would do this, but only once Next has printed its own lines and reported itself ready.
    await (await import("../shop/start")).startShop({ dataDir: env.DATA_DIR });
    const { default: createNext } = await import("next");
    const next = createNext({ dev, dir: ROOT, hostname: env.HOST, port, httpServer: server });
    await next.prepare();
    return next.getRequestHandler();
  });

  stopOnSignal(async () => {
    await ready;
    // Development keeps a socket open for hot reloading, and has no shoppers to wait for.
    if (!dev) await new Promise((resolve) => server.close(resolve));
  });

  await ready;
  const { urls } = await listening;
  console.log(`\nOrder Once is ready at ${urls.join(" and ")}`);
  console.log(`Data: ${env.DATABASE_URL ? "the server at DATABASE_URL" : env.DATA_DIR}. Ctrl-C stops it.\n`);
  if (dev) void compileEarly(urls[0]);
}

/** Next answers 500, and logs nothing, to a path that it cannot decode. */
function decodes(url = ""): boolean {
  try {
    decodeURIComponent(url.replace(/\?.*/, ""));
    return true;
  } catch {
    return false;
  }
}

/** Development compiles a route at its first request. Asking now has that done by the time a browser comes. */
async function compileEarly(url = ""): Promise<void> {
  const ask = (path: string): Promise<unknown> => fetch(url + path).catch(() => {});
  await Promise.all([ask("/"), ask("/api/trpc/health")]);
  // The panel's counts are not needed until the first click.
  await ask("/api/lab/trpc/tally");
}
