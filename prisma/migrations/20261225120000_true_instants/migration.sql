-- Version 0.1.0 let Prisma write UTC times with no offset, which PostgreSQL read in the database's own zone
-- (prisma#28629). This moves them to the instants that were meant. In a UTC database it changes nothing.
DO $$
DECLARE
  zone text := (SELECT reset_val FROM pg_settings WHERE name = 'TimeZone');
BEGIN
  IF zone NOT IN ('UTC', 'Etc/UTC', 'GMT') THEN
    UPDATE "Order" SET "createdAt" = "createdAt" AT TIME ZONE zone AT TIME ZONE 'UTC';
    UPDATE "Payment" SET "createdAt" = "createdAt" AT TIME ZONE zone AT TIME ZONE 'UTC';
    UPDATE "Receipt" SET "sentAt" = "sentAt" AT TIME ZONE zone AT TIME ZONE 'UTC';
  END IF;
END $$;
