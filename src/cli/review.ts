import { formatCents } from "../shop/money";
import { listUnderReview } from "../shop/payments/review";
import { withDatabase } from "./with-database";

/** `order-once review`: the orders whose card may or may not have been charged. */
export async function review({ json }: { json: boolean }): Promise<void> {
  const orders = await withDatabase(listUnderReview);
  if (json) return console.log(JSON.stringify(orders, null, 2));
  if (orders.length === 0) return console.log("No order is under review.");

  for (const { number, orderId, paymentId, amountCents, since, cause } of orders) {
    console.log(`Order #${number}: ${formatCents(amountCents)}, open since ${since.toISOString()}
  orderId    ${orderId}
  paymentId  ${paymentId}
  last try   ${cause ?? "not recorded"}
`);
  }
  console.log(
    "A running shop keeps asking the provider about these. To decide one yourself, find its paymentId",
  );
  console.log("in the provider's metadata, then run: order-once settle <order number> paid|failed");
}
