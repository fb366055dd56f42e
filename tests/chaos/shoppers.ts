import { once, setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { read } from "../support/guest";

const LANES = 8;
/** A frozen process never answers, so a shopper gives up on it and asks the other. */
const ATTEMPT_MS = 8000;
/** Far longer than any fault lasts. A submission with no answer by then is reported as stuck. */
const GIVE_UP_MS = 90_000;

async function attempt(node, { path, guest, key, input }, { cancel }) {
  if (!node.process) return undefined;
  const socket = new AbortController();
  const cut = () => socket.abort();
  const { signal: hangUp } = node.shoppers;
  const timer = setTimeout(cut, ATTEMPT_MS);
  setMaxListeners(0, hangUp);
  hangUp.addEventListener("abort", cut);
  const answering = fetch(node.process.url + path, {
    method: "POST",
    headers: { ...guest.headers, "Idempotency-Key": key, ...(cancel && { "Idempotency-Cancel": "true" }) },
    body: JSON.stringify({ json: input }),
    signal: socket.signal,
  })
    .then(read)
    .catch(() => undefined);
  // A fetch that is aborted just as its answer arrives may never settle.
  const answer = await Promise.race([answering, once(socket.signal, "abort").then(() => undefined)]);
  clearTimeout(timer);
  hangUp.removeEventListener("abort", cut);
  return answer;
}

/** Sends a submission to each process in turn until one gives a final answer, and notes what came back. */
export async function send(nodes, submission, turn, { cancel = false } = {}) {
  for (const deadline = Date.now() + GIVE_UP_MS; Date.now() < deadline; await sleep(200)) {
    const answer = await attempt(nodes[turn++ % nodes.length], submission, { cancel });
    submission.statuses.push(answer?.status ?? "none");
    if (answer && answer.status < 500 && answer.status !== 409) return submission.answers.push(answer);
  }
  submission.stuck = true;
}

export async function inLanes(items, work) {
  const queue = items.values();
  async function lane() {
    for (const item of queue) await work(item);
  }
  await Promise.all(Array.from({ length: LANES }, lane));
}

/** Sends each submission's copies at once, spread over the processes. A lane moves on at the first answer. */
export async function sendAll(nodes, submissions) {
  const stragglers = [];
  await inLanes(submissions, (submission) => {
    const { copies, firstNode, cancellingCopy } = submission;
    const sending = Array.from({ length: copies }, (_, copy) =>
      send(nodes, submission, firstNode + copy, { cancel: copy === cancellingCopy }),
    );
    stragglers.push(...sending);
    return Promise.race(sending);
  });
  await Promise.all(stragglers);
}
