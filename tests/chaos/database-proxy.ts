import { once } from "node:events";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream/promises";

const ORDER_INSERT = 'INSERT INTO "public"."Order" ';
const FOR_EVER = new Promise(() => {});

/**
 * Relays connections to PostgreSQL, and holds an order's transaction at three points until `passing` resolves:
 * "claimed", as the order is written; "committing", with COMMIT not yet delivered; and "committed", with the
 * answer to it not yet delivered. If `passing` rejects, the connection is cut there.
 * After `goSilent`, the connections that exist or are made pass nothing more, but stay open.
 */
export async function startDatabaseProxy(databaseUrl, passing) {
  const url = new URL(databaseUrl);
  const target = { host: url.hostname, port: url.port, noDelay: true };

  let silent = false;
  const connections = new Set();

  const server = createServer({ noDelay: true }, (app) => {
    const connection = { dead: silent };
    connections.add(connection);
    app.on("close", () => connections.delete(connection));
    const database = connect(target);
    let reached;
    const reach = (point) => passing((reached = point));

    async function fromApp(chunk) {
      if (connection.dead) await FOR_EVER;
      if (chunk.includes("BEGIN")) reached = undefined;
      if (chunk.includes(ORDER_INSERT)) await reach("claimed");
      if (chunk.includes("COMMIT") && reached === "claimed") await reach("committing");
    }
    async function fromDatabase(chunk) {
      if (connection.dead) await FOR_EVER;
      if (chunk.includes("COMMIT") && reached === "committing") await reach("committed");
    }

    Promise.all([relay(app, fromApp, database), relay(database, fromDatabase, app)]).catch(() => {
      app.destroy();
      database.destroy();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  url.port = server.address().port;
  return {
    url: url.href,
    goSilent() {
      silent = true;
      for (const connection of connections) connection.dead = true;
    },
    acceptNewConnections: () => (silent = false),
    stop: () => server.close(),
  };
}

function relay(source, look, destination) {
  async function* looking(chunks) {
    for await (const chunk of chunks) {
      await look(chunk);
      yield chunk;
    }
  }
  return pipeline(source, looking, destination);
}
