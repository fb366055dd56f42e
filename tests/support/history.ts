/** Copies the rows of a paid order until its guest has `count` such orders, each with its receipt. */
export async function copyOrder(sql, id, count) {
  const copy = (table, idColumn, changes = "") =>
    sql(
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
