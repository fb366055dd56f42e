import { HOURGLASSES } from "./storm";

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return (key) => groups.get(key) ?? [];
}

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const messageIdOf = ({ id }) => `<receipt-${id}@order-once.invalid>`;

/**
 * Holds what the shoppers were told against the database, the provider's ledger and the mail server.
 * Returns each rule that is broken, with what breaks it.
 */
export async function check(cluster, submissions) {
  const orders = await cluster.rows(`SELECT * FROM "Order"`);
  const keys = await cluster.rows(`SELECT * FROM "IdempotencyKey"`);
  const charges = await cluster.charges();
  const stock = await cluster.rows(`
    SELECT stock + (SELECT coalesce(sum(quantity), 0)::int FROM "OrderItem" JOIN "Order" ON id = "orderId"
      WHERE "productId" = 'hourglass' AND status <> 'payment_failed') AS total
    FROM "Product" WHERE id = 'hourglass'`);

  const ordersAt = groupBy(orders, ({ address }) => address);
  const rowsOf = groupBy(keys, ({ key }) => key);
  const chargesOf = groupBy(charges, (charge) => charge.order_id);
  const mailWith = groupBy(cluster.mail(), ({ messageId }) => messageId);
  const paid = orders.filter(({ status }) => status === "paid");
  const [paidIds, receiptIds] = [new Set(paid.map(({ id }) => id)), new Set(paid.map(messageIdOf))];

  const idsOf = (rows) => rows.map(({ id }) => id);
  const promised = ({ answers: [first] }) => (first?.status === 200 ? [first.body.result.data.json.id] : []);
  const amountsOf = ({ id }) => chargesOf(id).map((charge) => charge.amount_cents);
  const breaking = (items, holds) =>
    items.filter((item) => !holds(item)).map((item) => item.key ?? item.id ?? item.messageId ?? item);

  const rules = {
    "An accepted submission has exactly its one order, and a rejected one has none": breaking(
      submissions.filter(({ input }) => input.items),
      (submission) => same(idsOf(ordersAt(submission.key)), promised(submission)),
    ),
    "A key has one final answer": breaking(
      submissions,
      ({ answers }) => new Set(answers.map(({ status, text }) => `${status} ${text}`)).size === 1,
    ),
    "No key is stuck or lost": breaking(submissions, ({ key, stuck }) => !stuck && rowsOf(key)[0]?.answer),
    "The stock adds up": breaking(stock, ({ total }) => total === HOURGLASSES),
    "Every order ends paid or declined": breaking(orders, ({ status }) =>
      ["paid", "payment_failed"].includes(status),
    ),
    "A paid order has exactly one charge, of its total": breaking(paid, (order) =>
      same(amountsOf(order), [order.totalCents]),
    ),
    "No charge lacks a paid order": breaking(charges, (charge) => paidIds.has(charge.order_id)),
    "A paid order has its receipt": breaking(paid, (order) => mailWith(messageIdOf(order)).length > 0),
    "Every mail has the Message-ID of a paid order": breaking(cluster.mail(), ({ messageId }) =>
      receiptIds.has(messageId),
    ),
  };
  return Object.fromEntries(Object.entries(rules).filter(([, offenders]) => offenders.length > 0));
}
