-- Runs at every start. A product that exists keeps its price and its stock.
INSERT INTO "Product" ("id", "position", "name", "description", "priceCents", "stock") VALUES
  ('notebook',  1, 'Dot-grid notebook', 'Lies flat, 160 pages',       1200, NULL),
  ('mug',       2, 'Camp mug',          'Holds one long think',       1800, NULL),
  ('pencils',   3, 'Cedar pencils',     'Three, ready sharpened',      650, NULL),
  ('stamp',     4, 'Rubber stamp',      'Once is enough',              900, NULL),
  ('plant',     5, 'Desk plant',        'Forgives a missed watering', 2200, NULL),
  ('hourglass', 6, 'Brass hourglass',   'A five-minute timeout',      4800, 5)
ON CONFLICT DO NOTHING;
