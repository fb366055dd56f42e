// Copied into the project. It mounts the recipes for Express and Hono behind a stand-in for signing in.
/* global console, fetch */
import { once } from "node:events";
import express from "express";
import { Hono } from "hono";
import * as forExpress from "./src/server/express.ts";
import * as forHono from "./src/server/hono.ts";

const server = express()
  .use((request, response, next) => ((response.locals.userId = request.get("User")), next()))
  .use(forExpress.invoices)
  .listen(0, "127.0.0.1");
await once(server, "listening");
const hono = new Hono()
  .use((c, next) => (c.set("userId", c.req.header("User")), next()))
  .route("/", forHono.invoices);

async function tryOut(id, send) {
  const post = (User) =>
    send({
      method: "POST",
      headers: { "Content-Type": "application/json", "Idempotency-Key": id, User },
      body: JSON.stringify({ id }),
    });
  const answers = await Promise.all(Array.from({ length: 10 }, () => post("ada")));
  return {
    statuses: [...new Set(answers.map(({ status }) => status))],
    firsts: answers.filter(({ headers }) => !headers.has("Idempotent-Replayed")).length,
    signedOut: (await post("")).status,
  };
}

const url = `http://127.0.0.1:${server.address().port}/invoices`;
const results = {
  express: await tryOut("express", (init) => fetch(url, init)),
  hono: await tryOut("hono", (init) => hono.request("/invoices", init)),
};
console.log(JSON.stringify(results));
process.exit();
