/** What the tests buy, whatever prisma/seed.sql holds. They come first in the catalogue, and so fill a new basket. */
export const TEST_PRODUCTS = `
  INSERT INTO "Product" ("id", "position", "name", "description", "priceCents", "stock") VALUES
    ('notebook',  -5, 'Dot-grid notebook', '', 1200, NULL),
    ('mug',       -4, 'Camp mug',          '', 1800, NULL),
    ('pencils',   -3, 'Cedar pencils',     '',  650, NULL),
    ('plant',     -2, 'Desk plant',        '', 2200, NULL),
    ('hourglass', -1, 'Brass hourglass',   '', 4800, 5)
  ON CONFLICT ("id") DO UPDATE SET ("position", "name", "priceCents", "stock") =
    (excluded."position", excluded."name", excluded."priceCents", excluded."stock")`;
