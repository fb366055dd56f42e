// Express apps as they are written. The package test runs this file again on other versions of Express.
import { EventEmitter } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import compression from "compression";
import express from "express";
import session from "express-session";
import multer from "multer";
import { afterAll, describe, expect, test, vi } from "vitest";
import { step } from "../../src/idempotency";
import { idempotent } from "../../src/idempotency/express";
import { conflict, gate, keys, listen, notes, pool, scope, store, upload, write } from "./over-http";

const keyed = (options) => idempotent({ store, scope, ...options });
const errorPage = (error, _, res, next) =>
  res.headersSent ? next(error) : res.status(500).send(error.message);
const route = (...handlers) =>
  listen(
    express()
      .post("/orders", express.json(), ...handlers)
      .use(errorPage),
  );

/** A handler that writes, meets a deadlock in its first run, and then lets `respond` answer. */
function twice(respond) {
  let runs = 0;
  return async (req, res, next) => {
    await write(pool);
    if (++runs === 1) await conflict(res.locals.db);
    return respond(req, res, next);
  };
}

describe("after a conflict the rest runs again, and what came before does not, when the middleware is", () => {
  const router = () => express.Router();
  test.each([
    ["on the route", (app, mine, rest) => app.post("/api/orders/:id", mine, ...rest)],
    ["on the app", (app, mine, rest) => app.use(mine).post("/api/orders/:id", ...rest)],
    [
      "on a route of its own",
      (app, mine, rest) => app.post("/api/orders/:other", mine).post("/api/orders/:id", ...rest),
    ],
    [
      "in a router",
      (app, mine, rest) =>
        app.use(
          "/api",
          router()
            .use(mine)
            .post("/orders/:id", ...rest),
        ),
    ],
    [
      "in a router before another",
      (app, mine, rest) => app.use("/api", router().use(mine), router().post("/orders/:id", ...rest)),
    ],
    [
      "before a mounted app",
      (app, mine, rest) => app.use(mine).use("/api", express().post("/orders/:id", ...rest)),
    ],
    ["in a mounted app", (app, mine, rest) => app.use("/api", express().post("/orders/:id", mine, ...rest))],
    [
      "called by another",
      (app, mine, rest) => app.post("/api/orders/:id", (...call) => void mine(...call), ...rest),
    ],
    [
      "before next('route')",
      (app, mine, rest) =>
        app
          .post(
            "/api/orders/:id",
            mine,
            (_, __, next) => next("route"),
            () => {},
          )
          .post("/api/orders/:id", ...rest),
    ],
  ])("%s", async (_, mount) => {
    const before = vi.fn((_, res, next) => ((res.locals.user = "Ada"), next()));
    function price(req, res, next) {
      req.body.cents *= 100;
      req.visits = (req.visits ?? 0) + 1;
      res.append("Visit", "1").cookie("visit", "1");
      write(res.locals.db, "price").then(() => next(), next);
    }
    const place = twice(({ body, visits, params, query }, res) =>
      res.status(201).json([body.cents, visits, params.id, query.via, res.locals.user]),
    );
    const send = await listen(mount(express().use(express.json(), before), keyed(), [price, place]));

    const order = { path: "/api/orders/7?via=web" };
    const answer = { status: 201, text: '[500,1,"7","web","Ada"]', headers: { visit: "1" } };
    expect(await send(order)).toMatchObject({ ...answer, replayed: false, cookies: ["visit=1; Path=/"] });
    expect(await send(order)).toMatchObject({ ...answer, replayed: true, cookies: [] });
    expect([await notes(), before.mock.calls.length]).toEqual([["note", "price"], 2]);
  });
});

test.each([
  ["lets it through", (label) => label],
  ["gives it to next", (label, _, next) => label.catch(next)],
  ["answers it", (label, res) => label.catch(() => void res.status(502).set("First", "1").end())],
  ["drops it, and never answers", (label) => label.catch(() => {})],
])("a step is called once when the handler meets its signal and %s", async (_, meet) => {
  const [call, onError] = [vi.fn(() => "label"), vi.fn((error, _, __, next) => next(error))];
  const app = express().post("/orders", keyed(), async (_, res, next) => {
    await write(res.locals.db);
    const label = await meet(step("label", {}, call), res, next);
    if (label) res.send(label);
  });
  const { status, text, headers } = await (await listen(app.use(onError)))();
  expect([status, text, headers.first, await notes()]).toEqual([200, "label", undefined, ["note"]]);
  expect([call.mock.calls.length, onError.mock.calls]).toEqual([1, []]);
});

describe("what came before it left something, which a stopped run has changed", () => {
  const leaving =
    (make, place = (req) => req) =>
    (req, res, next) => ((place(req, res).left = make()), next());
  const label = () => step("label", {}, () => "label");

  test.each([
    ["req", (req) => req],
    ["res.locals", (_, res) => res.locals],
  ])("plain data on %s is whole again in each run", async (_, place) => {
    const send = await route(
      leaving(() => ({ items: ["mug"] }), place),
      keyed(),
      async (req, res) => {
        for (const item of place(req, res).left.items.splice(0)) await write(pool, item);
        res.json([await label(), await step("other", {}, () => "other")]);
      },
    );
    expect([(await send()).status, await notes()]).toEqual([200, ["mug"]]);
  });

  test("a list of class instances is whole again too", async () => {
    class Item {
      name = "mug";
    }
    const send = await route(
      leaving(() => ({ items: [new Item()] })),
      keyed(),
      async (req, res) => {
        for (const { name } of req.left.items.splice(0)) await write(pool, name);
        res.send(await label());
      },
    );
    expect([(await send()).status, await notes()]).toEqual([200, ["mug"]]);
  });

  test("a Map is whole again too, with what scope has put in it", async () => {
    const signIn = (req) => (req.left.set("user", "Ada"), scope());
    const send = await route(
      leaving(() => new Map()),
      keyed({ scope: signIn }),
      async (req, res) => {
        const seen = [...req.left.keys()];
        req.left.set("order", 7);
        res.json([seen, await label()]);
      },
    );
    expect((await send()).text).toBe('[["user"],"label"]');
  });

  test("a path parameter is as Express found it", async () => {
    const decode = (req, _, next) => ((req.params.id -= 1), next());
    const app = express().post("/orders/:id", keyed(), decode, async (req, res) =>
      res.json([req.params.id, await label()]),
    );
    expect((await (await listen(app))({ path: "/orders/7" })).text).toBe('[6,"label"]');
  });

  class Account {
    cents = 100;
  }
  class Model {
    #cents = 100;
    debit = (cents) => (this.#cents -= cents);
    toJSON = () => ({ cents: this.#cents });
  }
  test.each([
    [Account, (account) => (account.cents -= 5)],
    [Model, (model) => model.debit(5)],
  ])("a class instance is an error that names it (%#)", async (Class, debit) => {
    const send = await route(
      leaving(() => new Class()),
      keyed(),
      async (req, res) => {
        if (req.body.debits) await write(pool, String(debit(req.left)));
        res.send(await label());
      },
    );
    expect([await send({ body: '{"debits":true}' }), await notes()]).toMatchObject([
      { status: 500, text: expect.stringContaining("`req.left`") },
      [],
    ]);
    expect((await send({ key: "other" })).text).toBe("label");
  });

  test("a service, whose state changes by itself, is no error", async () => {
    const send = await route(
      leaving(() =>
        Object.assign(
          new EventEmitter().on("log", () => {}),
          { lines: 0 },
        ),
      ),
      keyed(),
      async (req, res) => {
        req.left.lines++;
        res.send(await label());
      },
    );
    expect((await send()).text).toBe("label");
  });
});

test.each([
  ["an app", (app, shop) => app.use("/", shop)],
  ["a router", (app, shop) => app.use(express.Router().use(shop))],
])("the error page of an app that is mounted on %s behind it comes after the rollback", async (_, mount) => {
  const [app, shop, seen] = [express(), express(), []];
  const note = (req, res, next) => (seen.push([req.app === shop, res.req === req]), next());
  const fail = () => Promise.reject(new Error("No stock"));
  shop.post("/orders", note, twice(fail));
  shop.use((error, _, res, next) => write(pool, error.message).then(() => res.redirect("/cart"), next));
  const { headers } = await (await listen(mount(app.use(keyed(), note), shop)))();
  expect([headers.location, await notes(), await keys()]).toEqual(["/cart", ["No stock"], 0]);
  expect(seen.flat()).toEqual([false, true, true, true, false, true, true, true]);
});

test.each([
  ["no other", []],
  ["an earlier", ["outer"]],
])("a wrapper around res.json is put on once, with %s wrapper", async (_, earlier) => {
  const envelope = (name) => (_, res, next) => {
    const { json } = res;
    res.json = (body) => json.call(res, { [name]: body });
    next();
  };
  const send = await route(
    ...earlier.map(envelope),
    keyed(),
    envelope("data"),
    twice((_, res) => res.json(7)),
  );
  expect((await send()).text).toBe(earlier.length ? '{"outer":{"data":7}}' : '{"data":7}');
});

test.each([
  ["answers", (_, res) => res.end()],
  ["throws", () => Promise.reject(new Error("No stock"))],
])("what a handler that %s has put on req and res.locals can be read afterwards", async (_, respond) => {
  const logged = vi.fn();
  const log = (req, res, next) => (res.on("finish", () => logged(req.orderId, { ...res.locals })), next());
  const send = await route(log, keyed(), (req, res) => {
    req.orderId = res.locals.orderId = 7;
    return respond(req, res);
  });
  await send();
  await vi.waitFor(() => expect(logged.mock.calls).toEqual([[7, { orderId: 7 }]]));
});

test("two before one route are an error", async () => {
  const send = await route(keyed(), keyed(), (_, res) => res.end());
  expect(await send()).toMatchObject({ status: 500, text: expect.stringContaining("twice") });
});

test("a GET with a key, as at the end of a redirect, is keyed only where its own route asks", async () => {
  const app = express().get("/visit", keyed(), (_, res) => write(pool).then(() => res.end()));
  const send = await listen(app.use(keyed()).get("/terms", (_, res) => res.send("terms")));
  const get = (path) => send({ method: "GET", body: null, path });
  expect([await get("/terms"), await keys()]).toMatchObject([{ text: "terms" }, 0]);
  expect([await get("/visit"), await get("/visit")]).toMatchObject([{ replayed: false }, { replayed: true }]);
  expect([await get("/terms"), await notes()]).toMatchObject([{ text: "terms" }, ["note"]]);
});

test("before a whole app, it lets reads through and leaves an unknown path its 404", async () => {
  const send = await listen(
    express()
      .use(keyed())
      .get("/orders", (_, res) => res.send("list")),
  );
  expect(await send({ method: "GET", body: null, key: null })).toMatchObject({ status: 200, text: "list" });
  expect((await send({ path: "/nowhere" })).status).toBe(404);
  expect((await send({ key: null })).status).toBe(400);
});

test.each([
  ["next(error)", (_, __, next) => next(new Error("No stock"))],
  ["a rejection", () => Promise.reject(new Error("No stock"))],
  [
    "an error after half an answer",
    (_, res, next) => (res.set("Half", "1").write("half"), next(new Error("No stock"))),
  ],
])("%s rolls back before the app's error handler runs, even one that redirects", async (_, fail) => {
  const app = express().post("/orders", keyed(), (req, res, next) =>
    write(res.locals.db).then(() => fail(req, res, next)),
  );
  app.use((error, _, res, next) => write(pool, error.message).then(() => res.redirect("/sorry"), next));
  const { headers } = await (await listen(app))();
  expect([headers.location, headers.half, await notes(), await keys()]).toEqual([
    "/sorry",
    undefined,
    ["No stock"],
    0,
  ]);
});

test("an error of res.sendFile reaches the app's error handler after the rollback too", async () => {
  const app = express().post(
    "/orders",
    keyed(),
    twice((_, res) => res.sendFile("/no/such/file")),
  );
  app.use((error, _, res, next) => (error.code ? res.send(error.code) : next(error)));
  expect([(await (await listen(app))()).text, await notes()]).toEqual(["ENOENT", []]);
});

test.each([
  ["res.redirect", (res) => res.redirect(303, "/thanks"), { status: 303, headers: { location: "/thanks" } }],
  ["res.sendStatus", (res) => res.sendStatus(204), { status: 204, text: "" }],
  [
    "writeHead and write",
    (res) => (res.writeHead(202, { Job: "7" }).flushHeaders(), res.write("6869", "hex"), res.end("!")),
    { status: 202, text: "hi!", headers: { job: "7" } },
  ],
  [
    "a chain from setHeader",
    (res) => res.setHeader("Job", "7").json(7),
    { text: "7", headers: { job: "7" } },
  ],
  [
    "a pipeline that it awaits",
    (res) => pipeline(Readable.from(Array(9).fill("x".repeat(99_999))), res),
    { text: "x".repeat(899_991) },
  ],
  [
    "res.sendFile",
    (res) => res.sendFile(import.meta.filename),
    { text: expect.stringContaining("as they are written") },
  ],
])("an answer by %s is sent and replayed", async (_, respond, answer) => {
  const app = express().disable("x-powered-by");
  const send = await listen(
    app.post(
      "/orders",
      keyed(),
      twice((_, res) => respond(res)),
    ),
  );
  expect([await send(), await send()]).toMatchObject([answer, { ...answer, replayed: true }]);
  expect(await notes()).toEqual(["note"]);
});

test("a helper that holds the real response sends nothing before the commit", async () => {
  function helpers(_, res, next) {
    const json = res.json.bind(res);
    res.json = (data) => json({ data });
    next();
  }
  const send = await route(helpers, keyed(), async (req, res) => {
    await write(res.locals.db);
    if (req.body.fails) await res.locals.db.query("SELECT 1 / 0").catch(() => {});
    res.json("saved");
  });
  expect(await send({ body: '{"fails":true}' })).toMatchObject({ status: 500 });
  expect([await send(), await notes()]).toMatchObject([{ text: '{"data":"saved"}' }, ["note"]]);
});

test("after a middleware that loses the async context, the imported client still joins", async () => {
  const elsewhere = gate();
  const lost = elsewhere.opened.then((next) => next());
  const send = await route(
    keyed(),
    (_, __, next) => elsewhere.open(next),
    async (_, res) => {
      await write(pool);
      res.sendStatus(402);
    },
  );
  expect([(await send()).status, await lost, await notes()]).toEqual([402, undefined, []]);
});

describe("a handler that answers and goes on", () => {
  test("commits the writes that it starts at once with its key, or fails whole", async () => {
    const send = await route(keyed(), async (req, res) => {
      res.json("saved");
      await write(res.locals.db, "audit");
      if (req.body.fails) await res.locals.db.query("SELECT 1 / 0");
    });
    expect([(await send({ body: '{"fails":true}' })).status, await notes()]).toEqual([500, []]);
    expect([(await send()).text, await notes()]).toEqual(['"saved"', ["audit"]]);
  });

  test("does not hold the answer up, and hears of a later write that cannot be made", async () => {
    const [later, heard] = [gate(), gate()];
    const app = express().post("/orders", keyed(), async (_, res) => {
      res.json("saved");
      await later.opened;
      await write(pool, "imported");
      await write(res.locals.db, "too late");
    });
    app.use((error, _, __, next) => (heard.open(error.message), next()));
    expect((await (await listen(app))()).text).toBe('"saved"');
    later.open();
    expect([await heard.opened, await notes()]).toEqual([expect.stringContaining("committed"), ["imported"]]);
  });
});

test("a handler that does not answer in time is rolled back, and its late answer goes nowhere", async () => {
  let late;
  const send = await route(keyed({ transactionMs: 300 }), async (_, res) => {
    await write(res.locals.db);
    if (late) return res.send("second");
    late = new Promise((resolve) => res.on("close", resolve)).then(() => res.status(201).send("first"));
  });
  expect(await send()).toMatchObject({ status: 500, text: expect.stringContaining("transactionMs") });
  await late;
  expect([(await send()).text, await notes()]).toEqual(["second", ["note"]]);
});

test.each(["before", "after"])(
  "when the client hangs up, with the parser %s it, the retry is a replay",
  async (place) => {
    const client = new AbortController();
    const hangUp = (_, res, next) => (res.on("close", () => next()), client.abort());
    const stack = place === "before" ? [express.json(), keyed(), hangUp] : [keyed(), hangUp, express.json()];
    const app = express().post("/orders", stack, (req, res) =>
      write(res.locals.db).then(() => res.json(req.body)),
    );
    const send = await listen(app);
    await expect(send({ signal: client.signal })).rejects.toThrow("aborted");
    expect([await send(), await notes()]).toMatchObject([{ text: '{"cents":5}', replayed: true }, ["note"]]);
  },
);

test("an earlier middleware's headers, compression and session are those of each request", async () => {
  let requests = 0;
  const app = express().use(
    compression(),
    session({ secret: "test", resave: false, saveUninitialized: false }),
  );
  app.use((_, res, next) => (res.set("Request-Id", String(++requests)).cookie("seen", "1"), next()));
  app.get("/cart", (req, res) => res.json(req.session.cart));
  const text = "thanks ".repeat(999);
  app.post(
    "/orders",
    keyed(),
    twice((req, res) => ((req.session.cart = "ordered"), res.cookie("order", "7").send(text))),
  );
  const send = await listen(app);

  const [first, plain] = [await send(), await send({ headers: { "Accept-Encoding": "identity" } })];
  expect(first).toMatchObject({ text, headers: { "content-encoding": "gzip", "request-id": "1" } });
  expect(first.cookies.map((cookie) => cookie.split("=")[0])).toEqual(["seen", "order", "connect.sid"]);
  expect(plain).toMatchObject({
    text,
    replayed: true,
    headers: { "request-id": "2" },
    cookies: ["seen=1; Path=/"],
  });
  expect(plain.headers).not.toHaveProperty("content-encoding");
  const headers = { Cookie: first.cookies[2].split(";")[0] };
  expect((await send({ method: "GET", path: "/cart", body: null, headers })).text).toBe('"ordered"');
});

test("a run that is rolled back leaves the session as it was", async () => {
  const app = express().use(
    express.json(),
    session({ secret: "test", resave: false, saveUninitialized: false }),
  );
  app.put("/cart", (req, res) => res.json((req.session.cart = ["mug"])));
  app.post("/orders", keyed(), async (req, res) => {
    await write(res.locals.db, req.session.cart.pop() ?? "nothing");
    await step("label", {}, () => "label");
    if (req.body.fails) await res.locals.db.query("SELECT 1 / 0").catch(() => {});
    res.end();
  });
  const send = await listen(app.use(errorPage));
  const headers = { Cookie: (await send({ method: "PUT", path: "/cart" })).cookies[0].split(";")[0] };

  expect((await send({ headers, key: "first", body: '{"fails":true}' })).status).toBe(500);
  await send({ headers, key: "second" });
  expect(await notes()).toEqual(["mug"]);
  await send({ headers, key: "third" });
  expect(await notes()).toEqual(["mug", "nothing"]);
});

test("compression after it works in each run", async () => {
  const text = "thanks ".repeat(999);
  const send = await route(
    keyed(),
    compression(),
    twice((_, res) => res.send(text)),
  );
  expect([await send(), await send()]).toMatchObject(
    Array(2).fill({ text, headers: { "content-encoding": "gzip" } }),
  );
});

describe("a body that a parser has read", () => {
  const dest = mkdtempSync(join(tmpdir(), "order-once-"));
  afterAll(() => rmSync(dest, { recursive: true }));
  const form = (text) => ({ body: new URLSearchParams({ text }) });
  const keepBytes = express.json({ verify: (req, _, bytes) => (req.rawBody = bytes) });

  test.each([
    ["multer in memory", [multer().single("file"), keyed()], upload],
    ["multer on disk", [multer({ dest }).fields([{ name: "file" }]), keyed()], upload],
    ["multer after it", [express.json(), keyed(), multer().single("file")], upload],
    ["urlencoded", [express.urlencoded({ extended: true }), keyed()], form],
    ["text", [express.text({ type: "*/*" }), keyed()], form],
    ["raw", [express.raw({ type: "*/*" }), keyed()], form],
    ["json that keeps rawBody", [keepBytes, keyed()], (digit) => ({ body: `[1.00000000000000000${digit}]` })],
  ])("%s: the same body replays, and another is refused", async (_, stack, request) => {
    const app = express().post(
      "/orders",
      stack,
      twice((req, res) => res.json(req.body)),
    );
    const send = await listen(app);
    const answers = [await send(request("1")), await send(request("1")), await send(request("2"))];
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 422]);
    expect([answers[0].text.length > 2, await notes()]).toEqual([true, ["note"]]);
  });

  test("a form with no file chosen reaches the handler", async () => {
    const send = await route(multer().single("file"), keyed(), (_, res) =>
      res.status(400).send("Choose a file"),
    );
    const body = '--b\r\nContent-Disposition: form-data; name="file"; filename=""\r\n\r\n\r\n--b--\r\n';
    const headers = { "Content-Type": "multipart/form-data; boundary=b" };
    expect(await send({ body, headers })).toMatchObject({ status: 400, text: "Choose a file" });
  });

  const toAnotherService = {
    _handleFile: (_, { stream }, done) => stream.resume().on("end", () => done(null, {})),
  };
  test.each([
    ["left nowhere", (req, _, next) => req.resume().on("end", next)],
    ["sent on to another service", multer({ storage: toAnotherService }).single("file")],
  ])("is an error if it was %s", async (_, parser) => {
    const send = await route(parser, keyed(), (_, res) => res.end());
    expect(await send(upload("a"))).toMatchObject({
      status: 500,
      text: expect.stringContaining("after `idempotent`"),
    });
  });
});

describe("what Express runs between two handlers", () => {
  const label = async (_, res) => res.send(await step("label", 1, () => "label"));
  const withParam = (callback, onError = errorPage) =>
    listen(express().use(express.json(), keyed()).param("id", callback).post("/:id", label).use(onError));
  const refused = { status: 500, text: expect.stringContaining("part of it cannot") };

  test("is refused a second run if it used the database, and not otherwise", async () => {
    expect(await (await withParam((_, __, next) => void write(pool).then(() => next())))()).toMatchObject(
      refused,
    );
    expect(await notes()).toEqual([]);
    expect(await (await withParam((_, __, next) => void setImmediate(next)))()).toMatchObject({
      text: "label",
    });
  });

  test("is refused a second run if it is the rest of a composed chain", async () => {
    const composed = (rest) => (req, res, next) => {
      let calls = 0;
      keyed()(req, res, () => (calls++ ? JSON.parse("{") : void rest(req, res, next).catch(() => {})));
    };
    const fee = (_, __, next) => write(pool).then(() => next());
    expect(await (await route(composed(fee), label))()).toMatchObject(refused);
    expect(await (await route(composed(label)))({ key: "other" })).toMatchObject(refused);
    expect(await notes()).toEqual([]);
  });

  test("rolls back when it fails, though the error handler redirects", async () => {
    const failing = (_, __, next) => void write(pool).then(() => next(new Error("No such order")));
    const send = await withParam(failing, (error, _, res, next) => (error ? res.redirect("/oops") : next()));
    expect([(await send()).status, await notes(), await keys()]).toEqual([302, [], 0]);
  });

  test("sees what a handler put on the request, which the next run starts without", async () => {
    const seen = [];
    const rewrite = (req, _, next) => {
      seen.push(req.tenant);
      Object.assign(req, { url: `/v1${req.url}`, method: "PUT", tenant: "mine" });
      next();
    };
    const app = express().use(express.json(), keyed(), rewrite);
    app.param("id", (req, _, next) => (seen.push(req.tenant), next())).put("/v1/:id", label);
    expect([(await (await listen(app))()).text, seen]).toEqual(["label", [undefined, "mine", undefined]]);
  });
});

test("an error handler that recovers with next() does not let the route run with no key", async () => {
  const optionalAuth = (_, __, next) => next(new Error("Bad token"));
  const recover = (error, _, __, next) => next(error.message === "Bad token" ? undefined : error);
  const send = await route(keyed(), optionalAuth, recover, (_, res) =>
    write(pool).then(() => res.send("ok")),
  );
  expect([await send(), await notes()]).toMatchObject([{ status: 500, text: "Bad token" }, []]);
});

test("a handler that awaits the middleware, and so leaves its transaction, is an error", async () => {
  const send = await route(async (req, res) => {
    await new Promise((resolve) => keyed()(req, res, resolve));
    res.send("ok");
  });
  expect([(await send()).status, await keys()]).toEqual([500, 0]);
});
