// The embedded database behind any number of connections, for tests that bring their own pools.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { PGlite } from "@electric-sql/pglite";
import { PGLiteSocketServer } from "@electric-sql/pglite-socket";
import { copyTemplate } from "./template";

/** PostgreSQL's "ready for a query, and in no transaction". */
const IDLE = Buffer.from("Z\0\0\0\x05I");

/**
 * PGlite is one session, so connections take turns: each keeps the session until it is idle again, as behind a
 * pooler with one server connection. pglite-socket alone would interleave the messages of waiting queries.
 */
function takeTurns(port) {
  let everyEarlierTurn = Promise.resolve();
  return createServer({ noDelay: true }, (client) => {
    const database = connect({ host: "127.0.0.1", port, noDelay: true });
    let turn;
    function endTurn() {
      turn?.end();
      turn = undefined;
    }
    client.on("data", (bytes) => {
      if (!turn) {
        turn = { begun: everyEarlierTurn };
        everyEarlierTurn = Promise.all([turn.begun, new Promise((resolve) => (turn.end = resolve))]);
      }
      turn.begun.then(() => database.write(bytes));
    });
    database.on("data", (bytes) => bytes.subarray(-IDLE.length).equals(IDLE) && endTurn());
    database.on("close", endTurn);
    client.on("close", () => database.destroy());
    pipeline(database, client, () => {});
  });
}

/**
 * The URL of an empty database that lasts as long as the test file.
 * A query that waits for another connection's open transaction waits for ever.
 */
export async function startSharedEmbedded() {
  const template = copyTemplate();
  const db = await PGlite.create(template && join(template, "pglite"));
  await db.exec("DROP SCHEMA public CASCADE; CREATE SCHEMA public; GRANT USAGE ON SCHEMA public TO PUBLIC");
  const server = new PGLiteSocketServer({ db, host: "127.0.0.1", port: 0, maxConnections: 1000 });
  await server.start();
  const front = takeTurns(Number(server.getServerConn().split(":")[1]));
  await once(front.listen(0, "127.0.0.1").unref(), "listening");
  return `postgresql://postgres@127.0.0.1:${front.address().port}/postgres`;
}
