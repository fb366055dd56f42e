export const WEBHOOK_SECRET = "whsec_chaos";

/** A frozen process never answers. */
const DELIVERY_MS = 5000;

/**
 * The provider's webhook endpoint. One event in three is sent to every process at once, so that the copies race
 * each other and the charge job, and is sent again until one of them is accepted. The other payments are left to
 * their jobs, whose recovery a webhook would hide.
 */
export function webhookSender(nodes) {
  const statuses = [];
  const unanswered = new Set();

  async function post(node, { url, headers }, body) {
    const options = { method: "POST", headers, body, signal: AbortSignal.timeout(DELIVERY_MS) };
    const response =
      node.process && (await fetch(node.process.url + new URL(url).pathname, options).catch(() => undefined));
    await response?.body?.cancel().catch(() => {});
    statuses.push(response?.status ?? "none");
    return response?.ok;
  }

  async function deliver(request) {
    const body = await request.text();
    const { id } = JSON.parse(body);
    if (id.charCodeAt(id.length - 1) % 3 > 0) return new Response();
    unanswered.add(id);
    const accepted = (await Promise.all(nodes().map((node) => post(node, request, body)))).some(Boolean);
    if (accepted) unanswered.delete(id);
    return new Response(null, { status: accepted ? 200 : 503 });
  }

  return {
    endpoint: { secret: WEBHOOK_SECRET, deliver, pausesMs: [0, ...Array(120).fill(1000)] },
    statuses,
    unanswered: () => unanswered.size,
  };
}
