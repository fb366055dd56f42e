// Hono apps as they are written. The package test runs this file again on other versions of Hono.
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { every, except } from "hono/combine";
import { compress } from "hono/compress";
import { contextStorage, getContext } from "hono/context-storage";
import { setCookie } from "hono/cookie";
import { HTTPException } from "hono/http-exception";
import { streamText } from "hono/streaming";
import { validator } from "hono/validator";
import { describe, expect, test, vi } from "vitest";
import { step } from "../../src/idempotency";
import { idempotentHandler } from "../../src/idempotency/fetch";
import { idempotent } from "../../src/idempotency/hono";
import {
  conflict,
  gate,
  keys,
  listen,
  notes,
  pool,
  scope,
  store,
  storeRow,
  upload,
  write,
} from "./over-http";
import released from "./released-routes.json";

const keyed = (options) => idempotent({ store, scope, ...options });
/** On Hono's own Node server, which replaces the global Request and Response. */
const serve = (app) => listen(getRequestListener(app.fetch));
const errorPage = (error, c) => c.text(error.message, 500);
const route = (...handlers) => serve(new Hono().post("/orders", ...handlers).onError(errorPage));

/** A handler that writes, meets a deadlock in its first run, and then lets `respond` answer. */
function twice(respond) {
  let runs = 0;
  return async (c) => {
    await write(pool);
    if (++runs === 1) await conflict(c.var.db);
    return respond(c);
  };
}

describe("after a conflict the rest runs again, unseen by onError, when the middleware is", () => {
  test.each([
    ["on the route", (app, mine, rest) => app.post("/api/orders/:id", mine, ...rest)],
    ["on the app", (app, mine, rest) => app.use("/api/*", mine).post("/api/orders/:id", ...rest)],
    [
      "in a grouped app",
      (app, mine, rest, onError) =>
        app.route("/api", new Hono().onError(onError).post("/orders/:id", mine, ...rest)),
    ],
    [
      "called by another",
      (app, mine, rest) => app.post("/api/orders/:id", (c, next) => mine(c, next), ...rest),
    ],
  ])("%s", async (_, mount) => {
    const onError = vi.fn(errorPage);
    const before = vi.fn((c, next) => (c.set("user", "Ada"), next()));
    async function price(c, next) {
      c.req.valid("json").cents *= 100;
      c.set("visits", (c.get("visits") ?? 0) + 1);
      setCookie(c, "visit", "1");
      await write(getContext().var.db, "price");
      await next();
      c.header("Visit", "1", { append: true });
    }
    const place = twice((c) =>
      c.json([c.req.valid("json").cents, c.var.visits, c.req.param("id"), c.var.user], 201),
    );
    const app = new Hono().onError(onError).use(
      contextStorage(),
      before,
      validator("json", (value) => value),
    );
    const send = await serve(mount(app, keyed(), [price, place], onError));

    const order = { path: "/api/orders/7" };
    const answer = { status: 201, text: '[500,1,"7","Ada"]', headers: { visit: "1" } };
    expect(await send(order)).toMatchObject({ ...answer, replayed: false, cookies: ["visit=1; Path=/"] });
    expect(await send(order)).toMatchObject({ ...answer, replayed: true, cookies: [] });
    expect([await notes(), before.mock.calls.length, onError.mock.calls]).toEqual([["note", "price"], 2, []]);
  });
});

test("a run that a step stopped can go on, and changes nothing for the next", async () => {
  const [second, firstEnded] = [gate(), gate()];
  const app = new Hono().use(keyed(), (_, next) => next().finally(firstEnded.open));
  app.post("/orders/:id", async (c) => {
    const label = await step("label", {}, () => "label").catch(() => second.opened);
    if (!label) return (c.status(202), c.header("First", "1"), c.text("first"));
    await (second.open(), firstEnded.opened);
    await write(c.var.db);
    return c.text(`${label} ${c.req.param("id")}`);
  });
  const { status, text, headers } = await (await serve(app))({ path: "/orders/7" });
  expect([status, text, headers.first]).toEqual([200, "label 7", undefined]);
});

test("a variable that a stopped run has changed is whole again if it is plain data, and else an error", async () => {
  class Cart {
    items = ["mug"];
  }
  const withCart = (make) =>
    route(
      (c, next) => (c.set("cart", make()), next()),
      keyed(),
      async (c) => {
        for (const item of c.var.cart.items.splice(0)) await write(pool, item);
        return c.text(await step("label", {}, () => "label"));
      },
    );
  expect(await (await withCart(() => new Cart()))({ key: "other" })).toMatchObject({
    status: 500,
    text: expect.stringContaining("`c.var.cart`"),
  });
  expect([(await (await withCart(() => ({ items: ["mug"] })))()).text, await notes()]).toEqual([
    "label",
    ["mug"],
  ]);
});

test("each run sees a variable that scope has set", async () => {
  const signIn = (c) => (c.set("user", "Ada"), scope());
  const send = await route(
    keyed({ scope: signIn }),
    twice((c) => c.json([c.var.user])),
  );
  expect((await send()).text).toBe('["Ada"]');
});

test("in every(), what follows it runs, and is never left out of a second run", async () => {
  const fee = (c, next) => write(c.var.db, "fee").then(next);
  const send = await route(
    every(keyed(), fee),
    twice((c) => c.text("ok")),
  );
  expect(await send()).toMatchObject({ status: 500, text: expect.stringContaining("every()") });
  expect([(await send()).text, await notes()]).toEqual(["ok", ["fee", "note"]]);
});

test("in any composed chain, mounted or not, a second run is refused, and alone it is not", async () => {
  const fee = (c, next) => write(c.var.db, "fee").then(next);
  const label = async (c) => c.text(await step("label", 1, () => "label"));
  const mounted = (...middleware) =>
    serve(
      new Hono().route(
        "/",
        new Hono().post("/orders", ...middleware, label).onError((e, c) => c.text(e.message, 500)),
      ),
    );
  const byHand = (c, next) => keyed()(c, () => fee(c, next));
  for (const chain of [except("/health", keyed(), fee), every(keyed(), fee), byHand])
    expect(await (await mounted(chain))()).toMatchObject({
      status: 500,
      text: expect.stringContaining("composed"),
    });
  expect([(await (await mounted(keyed(), fee))()).text, await notes()]).toEqual(["label", ["fee"]]);
});

test("the onError of a group behind it makes the page, and nothing commits", async () => {
  const onError = vi.fn((error, c) => c.text(error.message, 409));
  const group = new Hono().onError(onError).post(
    "/orders",
    twice((c) =>
      step("label", {}, () => "label").then(() => Promise.reject(new Error(`No ${c.req.method}`))),
    ),
  );
  const send = await serve(new Hono().use(keyed()).route("/api", group));
  expect(await send({ path: "/api/orders" })).toMatchObject({ status: 409, text: "No POST" });
  expect([onError.mock.calls.length, await notes()]).toEqual([1, []]);
  expect(await send({ path: "/api/orders" })).toMatchObject({ status: 409, replayed: false });
});

test("a GET with a key, as at the end of a redirect, is keyed only where its own route asks", async () => {
  const app = new Hono().get("/visit", keyed(), (c) => write(pool).then(() => c.text("ok")));
  const send = await serve(app.use(keyed()).get("/terms", (c) => c.text("terms")));
  const get = (path) => send({ method: "GET", body: null, path });
  expect([await get("/terms"), await keys()]).toMatchObject([{ text: "terms" }, 0]);
  expect([await get("/visit"), await get("/visit")]).toMatchObject([{ replayed: false }, { replayed: true }]);
  expect([await get("/terms"), await notes()]).toMatchObject([{ text: "terms" }, ["note"]]);
});

test("before a whole app, it lets reads through and leaves an unknown path its 404", async () => {
  const send = await serve(new Hono().use(keyed()).get("/orders", (c) => c.text("list")));
  expect(await send({ method: "GET", body: null, key: null })).toMatchObject({ status: 200, text: "list" });
  expect((await send({ path: "/nowhere" })).status).toBe(404);
  expect((await send({ key: null })).status).toBe(400);
});

const json = (text) => ({ body: JSON.stringify({ title: "Receipt", text }) });
const titleIn = async (form) => (await form).get("title");
test.each([
  ["a JSON validator", validator("json", (value) => value), json, (c) => c.req.valid("json").title],
  ["a form validator", validator("form", (value) => value), upload, (c) => c.req.valid("form").title],
  ["formData()", (c, next) => c.req.formData().then(next), upload, (c) => titleIn(c.req.formData())],
  [
    "parseBody()",
    (c, next) => c.req.parseBody().then(next),
    upload,
    async (c) => (await c.req.parseBody()).title,
  ],
  ["nothing", (_, next) => next(), json, async (c) => (await c.req.json()).title],
])(
  "after %s has read the body, the same one replays and another is refused",
  async (_, reader, request, title) => {
    const send = await route(
      reader,
      keyed(),
      twice(async (c) => c.text(await title(c))),
    );
    expect([await send(request("a")), await send(request("a")), await send(request("b"))]).toMatchObject([
      { text: "Receipt", replayed: false },
      { text: "Receipt", replayed: true },
      { status: 422 },
    ]);
    expect(await notes()).toEqual(["note"]);
  },
);

test("each run can read the raw request", async () => {
  const read = async (c, next) => (c.set("body", await c.req.raw.text()), next());
  const send = await route(
    keyed(),
    read,
    twice((c) => c.text(c.var.body)),
  );
  expect((await send()).text).toBe('{"cents":5}');
});

const inTwoParts = (c, db) =>
  streamText(c, async (stream) => {
    await stream.write("Order ");
    await write(db);
    await stream.write("placed");
  });
test.each([
  ["the middleware", [keyed(), (c) => inTwoParts(c, c.var.db)]],
  ["idempotentHandler", [(c) => idempotentHandler({ store, scope }, (db) => inTwoParts(c, db))(c.req.raw)]],
])("streamText behind %s gives the body both times", async (_, handlers) => {
  const send = await route(...handlers);
  expect([await send(), await send(), await notes()]).toMatchObject([
    { text: "Order placed", replayed: false },
    { text: "Order placed", replayed: true },
    ["note"],
  ]);
});

test("a streamed answer that version 2 stored can be read", async () => {
  await storeRow(released.find(({ title }) => title.includes("streamText")).row);
  const send = await route((c) =>
    idempotentHandler({ store, scope }, () => c.text("It ran again"))(c.req.raw),
  );
  expect(await send()).toMatchObject({ text: "Order placed", replayed: true });
});

test.each([new Error("No stock"), new HTTPException(403, { message: "No stock" })])(
  "%s rolls back before onError runs, even one that redirects",
  async (error) => {
    const app = new Hono().post(
      "/orders",
      keyed(),
      twice((c) => (c.header("Half", "1"), Promise.reject(error))),
    );
    app.onError((error, c) => write(pool, error.message).then(() => c.redirect("/sorry")));
    const { headers } = await (await serve(app))();
    expect([headers.location, headers.half, await notes(), await keys()]).toEqual([
      "/sorry",
      undefined,
      ["No stock"],
      0,
    ]);
  },
);

test.each([
  ["returns nothing", () => {}, "gave no answer"],
  ["never returns", () => new Promise(() => {}), "transactionMs"],
])("a handler that %s is rolled back", async (_, respond, words) => {
  const send = await route(keyed({ transactionMs: 300 }), (c) => write(c.var.db).then(respond));
  expect([await send(), await notes()]).toMatchObject([
    { status: 500, text: expect.stringContaining(words) },
    [],
  ]);
});

test("an earlier middleware's headers and compression are those of each request, and it sees the run's variables", async () => {
  let requests = 0;
  async function around(c, next) {
    c.header("Request-Id", String(++requests));
    setCookie(c, "seen", "1");
    c.setRenderer((content) => c.html(`<p>${content}`));
    await next();
    c.header("Order-Id", c.var.orderId);
  }
  const words = "thanks ".repeat(999);
  const place = twice(
    (c) => (c.set("orderId", "7"), setCookie(c, "order", "7"), c.status(201), c.render(words)),
  );
  const send = await route(compress(), around, keyed(), place);

  const [first, plain] = [await send(), await send({ headers: { "Accept-Encoding": "identity" } })];
  const answer = { status: 201, text: `<p>${words}` };
  expect(first).toMatchObject({
    ...answer,
    headers: { "content-encoding": "gzip", "request-id": "1", "order-id": "7" },
  });
  expect(first.cookies).toEqual(["seen=1; Path=/", "order=7; Path=/"]);
  expect(plain).toMatchObject({ ...answer, headers: { "request-id": "2" }, cookies: ["seen=1; Path=/"] });
  expect(plain.headers).not.toHaveProperty("content-encoding");
});
