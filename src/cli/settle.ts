import { StartError } from "../server/start-error";
import { settleByHand } from "../shop/payments/review";
import { withDatabase } from "./with-database";

/** `order-once settle <order> paid|failed`: records what the operator has seen at the provider. */
export async function settle(_flags: unknown, words: string[]): Promise<void> {
  const [name, verdict] = words.map((word) => word.trim().toLowerCase());
  if (!name || (verdict !== "paid" && verdict !== "failed") || words.length > 2) {
    throw new StartError("Usage: order-once settle <order number or id> paid|failed");
  }
  const number = /^#?(\d{1,9})$/.exec(name)?.[1];
  const order = await withDatabase(() =>
    settleByHand(number ? { number: Number(number) } : { id: name }, verdict),
  );

  if (!order)
    throw new StartError(`There is no order ${name}. "order-once review" lists those under review.`);
  if (!order.settled) {
    throw new StartError(`Order #${order.number} is ${order.status}, not under review. Nothing was changed.`);
  }
  console.log(
    verdict === "paid"
      ? `Order #${order.number} is paid. A running shop sends its receipt.`
      : `Order #${order.number} has failed. Its stock is back, and the shopper can try another card.`,
  );
}
