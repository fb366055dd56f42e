// The middleware behind those of tRPC's adapters that have no ordinary HTTP response.
import { once as event } from "node:events";
import { createRequire } from "node:module";
import { initTRPC } from "@trpc/server";
import { awsLambdaRequestHandler } from "@trpc/server/adapters/aws-lambda";
import { applyWSSHandler } from "@trpc/server/adapters/ws";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { once } from "../../src/idempotency";
import { errorMark, idempotencyContext, idempotent } from "../../src/idempotency/trpc";
import { keys, notes, scope, store, write } from "./over-http";

// As an ES module it loads only through a bundler.
const nextAppDir = createRequire(import.meta.url)("@trpc/server/adapters/next-app-dir");
const nextAppDirCaller = nextAppDir.experimental_nextAppDirCaller;

const t = initTRPC.create({
  errorFormatter: ({ shape, error }) => ({ ...shape, data: { ...shape.data, mark: errorMark(error) } }),
});
const keyed = t.procedure.use(idempotent({ store, scope }));
const save = ({ ctx }) => write(ctx.db).then(() => "saved");
const router = t.router({ list: t.procedure.query(() => "list"), save: keyed.mutation(save) });
const createContext = (options) => ({ idempotency: idempotencyContext(options) });

const headers = { "Content-Type": "application/json", "IDEMPOTENCY-Key": "key" };
test.each([
  [
    "1.0",
    {
      httpMethod: "POST",
      path: "/save",
      resource: "/{path}",
      pathParameters: { path: "save" },
      requestContext: { domainName: "localhost" },
    },
  ],
  [
    "2.0",
    {
      routeKey: "$default",
      rawPath: "/save",
      requestContext: { domainName: "localhost", http: { method: "POST" } },
    },
  ],
])("on Lambda, an event of format %s runs once and is then replayed or refused", async (version, fields) => {
  const handler = awsLambdaRequestHandler({ router, createContext });
  const send = (body) => handler({ version, headers, body, ...fields }, {});
  const answers = [await send("1"), await send("1"), await send("2")];
  expect(answers.map(({ statusCode }) => statusCode)).toEqual([200, 200, 422]);
  expect(await notes()).toEqual(["note"]);
});

test.each([{}, headers])(
  "on a WebSocket opened with %j, a keyed call is refused and others work",
  async (headers) => {
    const wss = new WebSocketServer({ host: "127.0.0.1", port: 0 });
    applyWSSHandler({ wss, router, createContext });
    await event(wss, "listening");
    const socket = new WebSocket(`ws://127.0.0.1:${wss.address().port}`, { headers });
    onTestFinished(() => (socket.terminate(), wss.close()));
    await event(socket, "open");
    async function call(method, path) {
      socket.send(JSON.stringify({ id: path, method, params: { path } }));
      return JSON.parse((await event(socket, "message"))[0]);
    }

    expect((await call("query", "list")).result.data).toBe("list");
    expect((await call("mutation", "save")).error.data).toMatchObject({
      httpStatus: 400,
      mark: { reason: "ambiguous-batch" },
    });
    expect(await notes()).toEqual([]);
  },
);

test("an argument that no adapter would give is an error that says what to pass", () => {
  expect(() => idempotencyContext({ req: new Request("http://localhost") })).toThrow("whole argument");
});

test("nextAppDirCaller must name its procedures, so that one never gets another's answer", async () => {
  const action = (name, config) =>
    keyed
      .experimental_caller(
        nextAppDirCaller({ createContext: () => ({ idempotency: { key: "key" } }), ...config }),
      )
      .meta({ name })
      .mutation(save);
  await expect(action("approve")("input")).rejects.toThrow("`pathExtractor`");

  const named = { pathExtractor: ({ meta }) => meta.name };
  expect(await action("approve", named)("input")).toBe("saved");
  await expect(action("reject", named)("input")).rejects.toMatchObject({ code: "UNPROCESSABLE_CONTENT" });
  expect(await notes()).toEqual(["note"]);
});

test("a once in a resolver that is refused gives that refusal's code, and leaves the key free", async () => {
  const inner = { store, scope: `inner ${scope()}`, key: "used" };
  await once({ ...inner, input: 1 }, () => {});
  const run = keyed.mutation(({ ctx }) => write(ctx.db).then(() => once({ ...inner, input: 2 }, () => {})));
  const error = await t
    .router({ run })
    .createCaller({ idempotency: { key: "key" } })
    .run()
    .catch((error) => error);
  expect([error.code, errorMark(error)]).toEqual([
    "UNPROCESSABLE_CONTENT",
    { kind: "refusal", reason: "key-reused" },
  ]);
  expect([await notes(), await keys()]).toEqual([[], 0]);
});
