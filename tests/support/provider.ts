import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/**
 * Stands between the shop and the simulator at `target()`, and notes every call.
 * `intercept(forward, call)` returns the answer to send, or nothing to cut the connection.
 */
export async function startProviderProxy(target, intercept) {
  const calls = [];

  async function answer(request) {
    const { authorization, "idempotency-key": key } = request.headers;
    const body = await text(request);
    const form = Object.fromEntries(new URLSearchParams(body));
    const call = { path: request.url, authorization, key, form, orderId: form["metadata[orderId]"] };
    calls.push(call);
    const headers = { authorization, ...(key && { "idempotency-key": key }) };
    return intercept(
      () => fetch(target() + request.url, { method: request.method, headers, body: body || undefined }),
      call,
    );
  }

  const server = createServer(async (request, response) => {
    const reply = await answer(request).catch(() => undefined);
    if (reply) response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
    else response.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    calls,
    stop: () => server.close().closeAllConnections(),
  };
}
