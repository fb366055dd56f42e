// The blog's page. Its query string chooses the variant, and `window.log` keeps what each callback heard.
import { MutationCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { httpBatchLink } from "@trpc/client";
import { createTRPCReact } from "@trpc/react-query";
import { Component, StrictMode, useState, version } from "react";
import { createRoot } from "react-dom/client";
import superjson from "superjson";
import { idempotencyLink } from "../../../src/idempotency/client";
import { useIdempotentMutation, useSubmission } from "../../../src/idempotency/react";

const flags = new URLSearchParams(location.search);
const log = [];
Object.assign(window, { log, version });

const api = createTRPCReact();
const link = { url: "/trpc", transformer: superjson };
const client = api.createClient({
  links: [idempotencyLink({ ...link, keyed: ["post.create"] }), httpBatchLink(link)],
});
const queryClient = new QueryClient({
  mutationCache: new MutationCache({
    onSettled: (_, error, input) => log.push(`global ${error ? "error" : "success"} ${input.title}`),
  }),
  defaultOptions: { mutations: { throwOnError: flags.has("throwOnError") } },
});

function PostForm() {
  const [title, setTitle] = useState("");
  const [procedure, setProcedure] = useState("create");
  const post = useIdempotentMutation("post", api.useUtils().client.post[procedure].mutate, {
    owner: "ada",
    transformer: superjson,
    storage: flags.has("memory") ? "memory" : undefined,
    onMutate: () => window.slowOnMutate,
    onSuccess: (data) => log.push(`onSuccess ${data.title}`),
    onError: (error) => log.push(`onError ${error.reason ?? error.data.code}`),
  });
  Object.assign(window, { post, setProcedure });

  function onSubmit(event) {
    event.preventDefault();
    post.mutate({ title });
  }
  return (
    <form onSubmit={onSubmit} onChange={flags.has("resetOnChange") ? post.reset : undefined}>
      <input aria-label="Title" value={title} onChange={(event) => setTitle(event.target.value)} />
      <button>Post</button>
      <button type="button" onClick={post.cancel}>
        Cancel
      </button>
      <output>{`${procedure}: ${post.status}, ${post.state.status} ${post.data?.title ?? ""}`}</output>
      <p role="alert">{post.error?.message}</p>
    </form>
  );
}

/** A call site that knows nothing of keys. */
function AddOne() {
  const add = api.post.create.useMutation();
  return <button onClick={() => add.mutate({ title: "one" })}>Add one</button>;
}

/** The component from the guide of version 0.1.0, with the blog's procedure in it. */
function BookSeat({ seat, userId }) {
  const { state, submit, resend, reset } = useSubmission(
    `book:${seat}`,
    api.useUtils().client.post.create.mutate,
    { owner: userId, transformer: superjson },
  );
  return (
    <div>
      <button onClick={() => submit({ title: seat })}>Book {seat}</button>
      {state.status === "succeeded" && <p>Booked as number {state.data.id}.</p>}
      {state.status === "rejected" && <p>That did not go through.</p>}
      {state.status === "offline" && <p>You are offline. We will send it when you are back.</p>}
      {state.status === "unknown" && <button onClick={resend}>We could not confirm it. Send again</button>}
      {state.status === "stale" && <button onClick={reset}>Check your bookings, then start afresh</button>}
    </div>
  );
}

class Boundary extends Component {
  state = {};
  static getDerivedStateFromError = (error) => ({ error });
  render = () => (this.state.error ? <h1>Crashed: {this.state.error.message}</h1> : this.props.children);
}

createRoot(document.querySelector("main")).render(
  <StrictMode>
    <api.Provider client={client} queryClient={queryClient}>
      <QueryClientProvider client={queryClient}>
        <Boundary>
          <PostForm />
          <AddOne />
          <BookSeat seat="12A" userId="ada" />
        </Boundary>
      </QueryClientProvider>
    </api.Provider>
  </StrictMode>,
);
