-- CreateEnum
CREATE TYPE "ReceiptStatus" AS ENUM ('delayed', 'sent', 'refused', 'undelivered');

-- AlterTable
ALTER TABLE "Order" ADD COLUMN "cardsTried" INTEGER NOT NULL DEFAULT 1, ADD COLUMN "receiptStatus" "ReceiptStatus";
ALTER TABLE "Payment" ADD COLUMN "unknownCause" TEXT;
ALTER TABLE "Receipt" ADD COLUMN "guestId" TEXT;

-- CreateTable
CREATE TABLE "DemoOrder" (
    "orderId" TEXT NOT NULL,
    "key" TEXT NOT NULL,

    CONSTRAINT "DemoOrder_pkey" PRIMARY KEY ("orderId")
);

-- CreateIndex
CREATE INDEX "DemoOrder_key_idx" ON "DemoOrder"("key");

-- Fill the new columns of existing rows.
UPDATE "Order" SET "cardsTried" = tried.count
FROM (SELECT "orderId", count(*) FROM "Payment" GROUP BY 1 HAVING count(*) > 1) AS tried
WHERE tried."orderId" = "Order"."id";

UPDATE "Receipt" SET "guestId" = "Order"."guestId" FROM "Order" WHERE "Order"."id" = "Receipt"."orderId";
UPDATE "Order" SET "receiptStatus" = 'sent' WHERE "id" IN (SELECT "orderId" FROM "Receipt");

-- A paid order with neither a receipt nor a job to send one was given up on. A new database has no job table yet.
DO $$ BEGIN
  IF to_regclass('pgboss.job') IS NOT NULL THEN
    UPDATE "Order" SET "receiptStatus" = 'undelivered'
    WHERE "status" = 'paid' AND "receiptStatus" IS NULL
      AND NOT EXISTS (SELECT FROM pgboss.job WHERE job.data->>'id' = "Order"."id");
  END IF;
END $$;

-- Version 0.1.0 stored a decline with the Stripe SDK's request id in front of it.
UPDATE "Order" SET "paymentError" = regexp_replace("paymentError", '^\[req_\w+\] ', '')
WHERE "paymentError" LIKE '[req%';

ALTER TABLE "Receipt" ALTER COLUMN "guestId" SET NOT NULL;

-- CreateIndex
CREATE INDEX "Receipt_guestId_sentAt_orderId_idx" ON "Receipt"("guestId", "sentAt", "orderId");

-- A process of version 0.1.0 that is still running during an upgrade inserts receipts without the new columns.
-- If that insert failed, its job would send the email again and again.
CREATE FUNCTION complete_receipt() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
  UPDATE "Order" SET "receiptStatus" = 'sent' WHERE "id" = NEW."orderId" RETURNING "guestId" INTO NEW."guestId";
  RETURN NEW;
END $$;

CREATE TRIGGER complete_receipt BEFORE INSERT ON "Receipt"
FOR EACH ROW WHEN (NEW."guestId" IS NULL) EXECUTE FUNCTION complete_receipt();
