// released-keys.json was recorded from version 0.1.0: each request, the row that it stored, and its response.
import { initTRPC } from "@trpc/server";
import { fetchRequestHandler } from "@trpc/server/adapters/fetch";
import superjson from "superjson";
import { afterAll, describe, expect, test } from "vitest";
import { errorMark, idempotencyContext, idempotent } from "../../src/idempotency/trpc";
import { query } from "../support/postgres";
import { startDatabase } from "./harness";
import recorded from "./released-keys.json";
import { STORES } from "./stores";

const { url } = await startDatabase();
for (const { row } of recorded) {
  const values = [row.scope, row.key, row.fingerprint, row.answer];
  await query(url, `INSERT INTO "IdempotencyKey" VALUES ($1, $2, $3, $4, now(), now() + '1 day')`, values);
}

const t = initTRPC.create({
  isDev: false,
  transformer: superjson,
  errorFormatter: ({ shape, error }) => ({
    ...shape,
    data: { ...shape.data, idempotency: errorMark(error) },
  }),
});
const unchanged = { serialize: (value) => value, deserialize: (value) => value };

describe.each(Object.keys(STORES))("a key that 0.1.0 stored replays through %s", (name) => {
  const { store, close } = STORES[name](url);
  afterAll(close);

  test.each(recorded)("$title", async ({ plainJson, request: { key, body }, response }) => {
    const book = t.procedure
      .use(idempotent({ store, scope: () => "ada", transformer: plainJson && unchanged }))
      .mutation(() => "It ran again.");
    const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
    const replay = await fetchRequestHandler({
      endpoint: "/",
      router: t.router({ seat: { book } }),
      req: new Request("http://localhost/seat.book", { method: "POST", headers, body }),
      createContext: (opts) => ({ idempotency: idempotencyContext(opts) }),
    });
    expect({ status: replay.status, body: await replay.text() }).toEqual(response);
    expect(replay.headers.get("Idempotent-Replayed")).toBe("true");
  });
});
