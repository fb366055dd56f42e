import { strictEqual } from "node:assert";
import { median } from "../rounds";
import { newGuests, placeOrder, query, untilNoJobs, withApp } from "./app";

const READS = {
  inbox: ["/api/trpc/receipt.list"],
  orders: ["/api/trpc/order.list"],
  counts: ["/api/lab/trpc/tally", { after: 0 }],
};
const ROUNDS = 60;

/** Places one order, and copies its rows until the guest has `count` paid orders with their receipts. */
async function fill(app, guest, count) {
  const { id } = await placeOrder(app, guest);
  await untilNoJobs(app);
  const copy = (table, idColumn, changes = "") =>
    app.sql(
      `INSERT INTO "${table}" SELECT copy.* FROM "${table}" AS original, generate_series(2, $2) AS n,
         jsonb_populate_record(original, jsonb_build_object('${idColumn}', $1::text || '-' || n ${changes})) AS copy
       WHERE original."${idColumn}" = $1`,
      [id, count],
    );
  await copy("Order", "id", `, 'number', original.number + n`);
  await copy("OrderItem", "orderId");
  await copy("Payment", "orderId", `, 'id', original.id || '-' || n`);
  await copy("Receipt", "orderId", `, 'sentAt', original."sentAt" + n * interval '1 second'`);
}

/** Each read for a guest with 5,000 orders, against the same for a guest with 500. */
export const history = (checkout) =>
  withApp(checkout, {}, async (app) => {
    const [few, many] = await newGuests(app, 2);
    await fill(app, few, 500);
    await fill(app, many, 5000);
    await app.sql("ANALYZE");

    const figures = {};
    for (const [name, read] of Object.entries(READS)) {
      const ratios = [];
      while (ratios.length < ROUNDS) {
        const [small, large] = [await query(app, few, ...read), await query(app, many, ...read)];
        strictEqual(large.status, 200, large.text);
        ratios.push(large.ms / small.ms);
      }
      figures[`${name}, 5,000 against 500`] = median(ratios);
    }
    return figures;
  });
