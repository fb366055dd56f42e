import { startApp } from "../../src/cli/app";
import { openDatabase } from "../../src/cli/database/open";
import { serveApi } from "../../src/lab/routes";
import { serveOnLoopback } from "../../src/server/http/loopback";
import { readSettings } from "../../src/server/settings";
import { createDatabase } from "./postgres";

/** An empty database: on the server at TEST_DATABASE_URL, or else embedded, in memory. */
export async function openTestDatabase() {
  const server = process.env.TEST_DATABASE_URL;
  const url = server && (await createDatabase(server));
  return { ...(await openDatabase({ url })), url };
}

/** The whole app but its pages, over real HTTP. Start one for a file, and give each test a guest of its own. */
export async function startTestApp(env = {}) {
  const database = await openTestDatabase();
  const logs = [];
  const app = await startApp(database, readSettings(env), (event, fields) => logs.push({ event, ...fields }));
  const server = await serveOnLoopback((request) => serveApi(app, request));
  return {
    ...app,
    url: server.url,
    db: app.services.db,
    database,
    logs,
    async stop() {
      await server.stop();
      await app.stop();
      await database.stop();
    },
  };
}
