import { createTRPCClient } from "@trpc/client";
import superjson from "superjson";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { createSubmission, idempotencyLink } from "../../src/idempotency/client";
import { holdingAttempts, losingFirstAnswers, openBlog } from "../support/blog";

const database = await openBlog();
afterAll(database.stop);

/** The blog, a client whose link keys `post.create`, and a form on that client. */
async function start(options) {
  const blog = await database.serve(options);
  onTestFinished(blog.stop);
  const link = idempotencyLink({ url: `${blog.url}/trpc`, transformer: superjson, keyed: ["post.create"] });
  const { mutate } = createTRPCClient({ links: [link] }).post.create;
  const form = createSubmission({ name: "post", mutate, storage: "memory", strict: true });
  const ends = (status) => expect.poll(() => form.getState().status).toBe(status);
  return { blog, mutate, form, ends };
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
