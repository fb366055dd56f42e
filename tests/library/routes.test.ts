// The rules that the three kinds of route share, over real HTTP.
import { getRequestListener } from "@hono/node-server";
import express from "express";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { redirect } from "next/navigation";
import { describe, expect, test, vi } from "vitest";
import { once, step } from "../../src/idempotency";
import * as forExpress from "../../src/idempotency/express";
import { idempotentHandler } from "../../src/idempotency/fetch";
import * as forHono from "../../src/idempotency/hono";
import { gate, keys, listen, notes, scope, store, storeRow, upload, write } from "./over-http";
import released from "./released-routes.json";

const onNode = (fetch) => getRequestListener(fetch, { overrideGlobalObjects: false });
const failure = (error) => new Response(error.message, { status: 500 });

/** Each serves `respond(db)`, which returns a Response, and answers an error with 500 and its message. */
const ROUTES = {
  idempotentHandler: (options, respond) =>
    onNode((request) => idempotentHandler(options, respond)(request).catch(failure)),
  hono: (options, respond) =>
    onNode(new Hono().use(forHono.idempotent(options), (c) => respond(c.var.db)).onError(failure).fetch),
  express: (options, respond) =>
    express()
      .use(forExpress.idempotent(options), async (_, res) => {
        const response = await respond(res.locals.db);
        for (const [name, value] of response.headers) res.append(name, value);
        res.status(response.status).end(await response.text());
      })
      .use((error, _, res, next) => (res.headersSent ? next(error) : res.status(500).end(error.message))),
};

const raise = (error) => () => Promise.reject(error);

describe.each(Object.keys(ROUTES))("%s", (kind) => {
  const route = (respond = () => new Response("ok"), options = {}) =>
    listen(ROUTES[kind]({ store, scope, ...options }, async (db) => (await write(db), respond(db))));

  test.each([
    [201, {}, 1, true],
    [204, {}, 1, true],
    [303, { Location: "/thanks" }, 1, true],
    [402, {}, 0, true],
    [409, {}, 0, true],
    [409, { "Retry-After": "1" }, 0, false],
    [422, {}, 0, false],
    [503, {}, 0, false],
  ])("%i with %j keeps %i row; replayed: %s", async (status, headers, rows, replayed) => {
    const send = await route(() => new Response(null, { status, headers }));
    expect([await send(), await send()]).toMatchObject([
      { status, replayed: false },
      { status, replayed },
    ]);
    expect(await notes()).toHaveLength(rows);
  });

  test("what it turns away gets problem details, and runs nothing", async () => {
    const limited = await route(undefined, { maxBodyBytes: 4 });
    const answers = [
      await (await route(undefined, { scope: () => undefined }))(),
      await limited(),
      await limited({ body: new Blob(["x".repeat(200_000)]).stream(), duplex: "half" }),
      await limited({ body: "{}", key: null }),
    ];
    expect(answers.map(({ status, headers }) => [status, headers["content-type"]])).toEqual(
      [401, 413, 413, 400].map((status) => [status, "application/problem+json"]),
    );
    expect(await notes()).toEqual([]);
  });

  test.each([
    ["JSON in another order", '{"a":1.0,"b":2}', '{ "b": 2, "a": 1 }', 200],
    [
      "a long number, in another order",
      '{"a":1.000000000000000001,"b":2}',
      '{"b":2,"a":1.000000000000000001}',
      200,
    ],
    ["a number that differs past 17 digits", '{"a":1.000000000000000001}', '{"a":1.000000000000000099}', 422],
    ["a long number after the one that it rounds to", "[1]", "[1.000000000000000001]", 422],
    ["a number after a long one that rounds to it", "[1.000000000000000001]", "[1]", 422],
    ["a number too small to tell from 0", "[1e-400]", "[2e-400]", 422],
    ["digits and quotes in a string", '["\\"1.000000000000000001"]', '[ "\\"1.000000000000000001" ]', 200],
    ["a form with another boundary", upload("a").body, upload("a").body, 200],
    ["another file", upload("a").body, upload("b").body, 422],
  ])("the same key with %s", async (_, first, second, status) => {
    const onOutcome = vi.fn();
    const send = await route(undefined, { onOutcome });
    await send({ body: first });
    expect([(await send({ body: second })).status, await notes()]).toEqual([status, ["note"]]);
    expect(onOutcome.mock.lastCall[0].outcome).toBe(status === 200 ? "replayed" : "refused");
  });

  test.each(released)("a row that version 2 stored replays: $title", async ({ body, row, text }) => {
    await storeRow(row);
    expect(await (await route())({ body })).toMatchObject({ status: 200, text, replayed: true });
  });

  test.each([
    ["key-reused", 422, { input: "other" }],
    ["cancelled", 412, { key: "closed" }],
  ])(
    "a once in the handler that meets %s answers %i, and leaves the key free",
    async (reason, status, change) => {
      const inner = { store, scope: `inner ${scope()}`, key: "used", input: "first" };
      await once(inner, () => {});
      await once({ ...inner, key: "closed", cancel: true }, () => {}).catch(() => {});
      const answer = await (await route(() => once({ ...inner, ...change }, () => {})))();
      expect([answer.status, JSON.parse(answer.text)]).toMatchObject([status, { kind: "refusal", reason }]);
      expect([await notes(), await keys()]).toEqual([[], 0]);
    },
  );

  const seeOther = { status: 303, headers: { Location: "/thanks" } };
  test.each([
    ["Next's redirect()", () => redirect("/thanks")],
    ["an HTTPException", () => raise(new HTTPException(303, { res: new Response(null, seeOther) }))()],
    [
      "an error with a status and a location",
      raise(Object.assign(new Error(), { status: 303, location: "/thanks" })),
    ],
  ])("a redirect that is thrown as %s commits, and replays", async (_, respond) => {
    const send = await route(respond);
    expect([await send(), await send()]).toMatchObject(
      [false, true].map((replayed) => ({ headers: { location: "/thanks" }, replayed })),
    );
    expect(await notes()).toEqual(["note"]);
  });

  test("an error that a framework might turn into a redirect becomes a plain error", async () => {
    const send = await route(raise(Object.assign(new Error(), { statusCode: 302 })));
    expect(await send()).toMatchObject({ status: 500, text: expect.stringContaining("status 302") });
    expect(await notes()).toEqual([]);
  });

  test("a redirect after a failed statement is never sent", async () => {
    const send = await route((db) => db.query("SELECT 1 / 0").catch(() => new Response(null, seeOther)));
    const { status, headers, text } = await send();
    expect([status, headers.location, text]).toEqual([
      500,
      undefined,
      expect.stringContaining("division by zero"),
    ]);
  });

  test.each([
    ["a Response", () => new Response(null, seeOther)],
    ["an HTTPException", () => new HTTPException(303, { res: new Response(null, seeOther) })],
  ])("a redirect that %s carries out of a nested once is never sent", async (_, make) => {
    const nested = (db) => write(db, "nested").then(raise(make()));
    const send = await route(() => once({ store, scope: scope(), key: "inner" }, nested));
    expect(await send()).toMatchObject({
      status: 500,
      text: expect.stringContaining("A redirect was thrown"),
    });
    expect(await notes()).toEqual([]);
  });

  test("the error of a step's call is the framework's to answer, and leaves the key free", async () => {
    const call = vi.fn(() => "label").mockRejectedValueOnce(new Error("The carrier is down"));
    const send = await route(async () => new Response(await step("label", {}, call)));
    expect([await send(), await send()]).toMatchObject([
      { status: 500, text: "The carrier is down" },
      { text: "label" },
    ]);
    expect(await notes()).toEqual(["note"]);
  });

  test("a run that a step stopped, and that answers during the next run, gives the client nothing", async () => {
    const [second, firstAnswered] = [gate(), gate()];
    const send = await route(async () => {
      const label = await step("label", {}, () => "label").catch(() => second.opened);
      if (label) await (second.open(), firstAnswered.opened);
      else setImmediate(firstAnswered.open);
      const run = label ? "second" : "first";
      return new Response(run, {
        status: label ? 201 : 200,
        headers: { "Set-Cookie": `run=${run}`, [run]: "1" },
      });
    });
    const answer = await send();
    expect(answer).toMatchObject({ status: 201, text: "second", cookies: ["run=second"] });
    expect([answer.headers.first, await notes()]).toEqual([undefined, ["note"]]);
  });
});
