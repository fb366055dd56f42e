import { dehydrate, hydrate, MutationObserver, QueryClient } from "@tanstack/react-query";
import { createTRPCClient } from "@trpc/client";
import superjson from "superjson";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { createSubmission, idempotencyLink } from "../../src/idempotency/client";
import { holdingAttempts, losingFirstAnswers, openBlog } from "../support/blog";
import { runRecipe } from "../support/recipe";

const database = await openBlog();
afterAll(database.stop);

/** The blog, a client whose link keys `post.create`, and a form on that client. */
async function start(options) {
  const blog = await database.serve(options);
  onTestFinished(blog.stop);
  const link = idempotencyLink({
    url: `${blog.url}/trpc`,
    transformer: superjson,
    keyed: ["post.create", "post.unprotected"],
    attemptMs: options?.attemptMs,
  });
  const client = createTRPCClient({ links: [link] });
  const { mutate } = client.post.create;
  const form = createSubmission({ name: "post", mutate, storage: "memory", strict: true });
  const ends = (status) => expect.poll(() => form.getState().status).toBe(status);
  return { blog, client, mutate, form, ends };
}

test("three calls of a keyed path add three, though every first answer is lost", async () => {
  const { blog, mutate } = await start();
  blog.network = losingFirstAnswers();
  const posts = await Promise.all([1, 2, 3].map(() => mutate({ title: "a" })));
  expect(new Set(posts.map(({ id }) => id)).size).toBe(3);
  expect([await blog.titles(), blog.requests.length]).toEqual([["a", "a", "a"], 6]);
});

test("a keyed call gets the app's own errors: a rejection at once, and a 500 after its cancel", async () => {
  const { blog, mutate } = await start();
  await expect(mutate({ title: "taken" })).rejects.toMatchObject({ data: { code: "CONFLICT" } });
  await expect(mutate({ title: "forbidden" })).rejects.toMatchObject({ data: { httpStatus: 500 } });
  expect(blog.requests.map(({ cancel }) => cancel)).toEqual([false, false, false, false, true]);
});

test.each([
  ["with", true],
  ["without", false],
])("%s the errorFormatter's mark, input that always fails frees the form", async (_, marked) => {
  const { blog, form, ends } = await start({ marked });
  form.submit({ title: "forbidden" });
  await ends("rejected");
  expect(form.getState().error.data.httpStatus).toBe(500);

  form.submit({ title: "allowed" });
  await ends("succeeded");
  expect(await blog.titles()).toEqual(["allowed"]);
});

test("a validator that refuses one click and passes its twin makes one post", async () => {
  let checks = 0;
  const { blog, form, ends } = await start({ isValid: () => ++checks > 1 });
  form.submit({ title: "a" });
  form.submit({ title: "a" });
  await ends("succeeded");
  form.submit({ title: "a" });
  await expect.poll(() => blog.requests.length).toBe(3);
  expect([await blog.titles(), new Set(blog.requests.map(({ key }) => key)).size]).toEqual([["a"], 1]);
});

test("an attempt that arrives after its cancel adds nothing", async () => {
  const { blog, form, ends } = await start();
  const { network, release } = holdingAttempts();
  blog.network = network;
  form.submit({ title: "a" });
  await expect.poll(() => blog.requests.length).toBe(1);
  form.cancel();
  await ends("rejected");

  expect((await release()).map(({ status }) => status)).toEqual([412]);
  expect(await blog.titles()).toEqual([]);
});

test("a cancel that arrives after the work gets its answer", async () => {
  const { blog, form, ends } = await start();
  blog.network = async (pass, { cancel }) => {
    const response = await pass();
    if (cancel) return response;
    form.cancel();
    return new Promise(() => {});
  };
  form.submit({ title: "a" });
  await ends("succeeded");
  expect([form.getState().data.title, await blog.titles()]).toEqual(["a", ["a"]]);
});

function watchErrors() {
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  return () => log.mock.calls.flat();
}

test("the first answer of a procedure without the middleware logs its name, and no other answer does", async () => {
  const [{ client, mutate }, errors] = [await start(), watchErrors()];
  await mutate({ title: "a" });
  expect(errors()).toEqual([]);
  for (let call = 0; call < 2; call++) await client.post.unprotected.mutate();
  expect(errors()).toEqual([expect.stringMatching(/^post.unprotected ignores its Idempotency-Key/)]);
});

test("the server logs such a procedure if it is so slow that the client gives up first", async () => {
  const [caller, errors] = [new AbortController(), watchErrors()];
  function whileUnprotected() {
    const now = vi.spyOn(performance, "now").mockReturnValue(performance.now() + 10_000);
    onTestFinished(() => now.mockRestore());
    caller.abort();
    return new Promise(() => {});
  }
  const { client } = await start({ whileUnprotected });
  const options = { context: { idempotencyKey: "key" }, signal: caller.signal };
  await expect(client.post.unprotected.mutate(undefined, options)).rejects.toThrow("aborted");
  await expect.poll(errors).toEqual([expect.stringMatching(/^post.unprotected ignores/)]);
});

test("the link's attemptMs holds for its own calls, and for a submission that sets none", async () => {
  const { blog, mutate, form } = await start({ attemptMs: 50 });
  const timeout = vi.spyOn(AbortSignal, "timeout");
  onTestFinished(() => timeout.mockRestore());
  blog.network = () => new Promise(() => {});
  const caller = new AbortController();
  mutate({ title: "a" }, { signal: caller.signal }).catch(() => {});
  form.submit({ title: "b" });
  // The default would take 10 s for each attempt.
  await expect.poll(() => form.getState().retries, { timeout: 9000 }).toBeGreaterThan(0);
  caller.abort();
  expect(timeout.mock.calls[0]).toEqual([50]);
});

test("the recipe's persisted mutation posts once, though it resumes after a reload", async () => {
  const { blog, client } = await start();
  const queryClient = new QueryClient();
  const { variablesFor } = await runRecipe("persisted.ts", { queryClient, client });
  blog.network = (pass) => pass().then(() => new Promise(() => {}));
  const observer = new MutationObserver(queryClient, { mutationKey: ["post"], retry: false });
  observer.mutate(variablesFor({ title: "a" })).catch(() => {});
  await expect.poll(blog.titles).toEqual(["a"]);
  const saved = JSON.stringify(dehydrate(queryClient, { shouldDehydrateMutation: () => true }));

  blog.network = (pass) => pass();
  const reloaded = new QueryClient();
  reloaded.setMutationDefaults(["post"], queryClient.getMutationDefaults(["post"]));
  hydrate(reloaded, JSON.parse(saved));
  expect(await reloaded.getMutationCache().getAll()[0].continue()).toMatchObject({ title: "a" });
  expect([await blog.titles(), blog.requests.length]).toEqual([["a"], 2]);
});
