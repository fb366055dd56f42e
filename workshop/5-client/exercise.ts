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
      // TODO 1: Take the saved submission, or else make one and save it. Send it in both places below.
      let status = await attempt({ key: crypto.randomUUID(), input });

      // TODO 2: Retry at most once for each of RETRY_DELAYS_MS, and `sleep` before each retry.
      while (status === "unknown") {
        status = await attempt({ key: crypto.randomUUID(), input });
      }

      // TODO 3: If it was rejected, clear the saved submission.
      return status;
    },

    startAnother() {
      // TODO 4: Clear the saved submission.
    },
  };
}
