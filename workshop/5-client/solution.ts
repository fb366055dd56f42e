import { isTRPCClientError } from "@trpc/client";
import type { Checkout, Page, Status, Submission } from "../kit";

const RETRY_DELAYS_MS = [400, 800, 1600, 3200];

export function createCheckout({ client, saved, sleep }: Page): Checkout {
  async function attempt({ key, input }: Submission): Promise<Status> {
    try {
      await client.order.create.mutate(input, { context: { idempotencyKey: key } });
      return "placed";
    } catch (error) {
      // In this shop only a 400 is a certain "no". After anything else there may be an order.
      return isTRPCClientError(error) && error.data?.httpStatus === 400 ? "rejected" : "unknown";
    }
  }

  return {
    async submit(input) {
      const submission = saved.get() ?? { key: crypto.randomUUID(), input };
      saved.set(submission);
      let status = await attempt(submission);

      for (const delayMs of RETRY_DELAYS_MS) {
        if (status !== "unknown") break;
        await sleep(delayMs * (0.5 + Math.random()));
        status = await attempt(submission);
      }

      if (status === "rejected") saved.clear();
      return status;
    },

    startAnother() {
      saved.clear();
    },
  };
}
