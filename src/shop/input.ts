// The browser and the server check input with these same schemas.
import { z } from "zod";

const MAX_ITEMS = 20;
export const MAX_QUANTITY = 99;

/** Stripe's test payment methods. No card number ever reaches this shop. */
export const TEST_CARDS = [
  { id: "pm_card_visa", label: "Succeeds", last4: "4242" },
  { id: "pm_card_visa_chargeDeclined", label: "Declined", last4: "0002" },
  { id: "pm_card_visa_chargeDeclinedInsufficientFunds", label: "Insufficient funds", last4: "9995" },
] as const;

export type TestCard = (typeof TEST_CARDS)[number]["id"];

const cardIds = TEST_CARDS.map(({ id }) => id);
const paymentMethod = z.enum(cardIds, `Choose a test card: ${cardIds.join(", ")}.`);

/** PostgreSQL cannot store NUL or half a surrogate pair, and a line break does not belong in a mail header. */
const ONE_LINE = /^[^\p{Cc}\p{Cs}]*$/u;
const LINES = /^(?:[^\p{Cc}\p{Cs}]|[\t\r\n])*$/u;
/** Letters of any script, and nothing that a mail header would read as a second address. */
const EMAIL = /^[\p{L}\p{M}\p{N}.!#$%&'*+/=?^_`{|}~-]+@[\p{L}\p{M}\p{N}-]+(\.[\p{L}\p{M}\p{N}-]+)+$/u;

const text = (
  missing: string,
  max: number,
  shape: RegExp,
  misshapen = "Remove the control characters.",
): z.ZodString =>
  z
    .string(missing)
    .trim()
    .normalize()
    .min(1, { error: missing, abort: true })
    .max(max, { error: `Use at most ${max} characters.`, abort: true })
    .regex(shape, misshapen);

const id = (of: string): z.ZodString => text(`Give the ${of}'s id.`, 64, ONE_LINE).toLowerCase();

const QUANTITY_RULE = `Choose a whole quantity from 1 to ${MAX_QUANTITY}.`;
const item = z.object({
  productId: id("product"),
  quantity: z.int(QUANTITY_RULE).min(1, QUANTITY_RULE).max(MAX_QUANTITY, QUANTITY_RULE),
});

export const orderInput = z.object({
  // Counted before any is checked, so that thousands of bad items make one error and not thousands.
  items: z
    .array(z.any(), "Add at least one product.")
    .min(1, "Add at least one product.")
    .max(MAX_ITEMS, `An order holds at most ${MAX_ITEMS} items.`)
    .pipe(z.array(item)),
  customer: z.object({
    name: text("Enter your name.", 100, ONE_LINE),
    email: text("Enter your email address.", 254, EMAIL, "Enter an email address like name@example.com."),
    address: text("Enter your address.", 500, LINES),
  }),
  paymentMethod,
  expectedTotalCents: z
    .int("Give the total in whole cents.")
    .min(0, "Give the total in whole cents.")
    .optional(),
});

export const payInput = z.object({ orderId: id("order"), paymentMethod });

export const byIdInput = z.object({ id: id("order") });

const LIMIT_RULE = "Choose a limit from 1 to 100.";
const CURSOR_RULE = "Pass the nextCursor of the page before.";
export const listInput = z
  .object({
    limit: z.int(LIMIT_RULE).min(1, LIMIT_RULE).max(100, LIMIT_RULE).default(20),
    cursor: z
      .string(CURSOR_RULE)
      .regex(/^\d{1,9}$/, CURSOR_RULE)
      .nullish(),
  })
  .prefault({});

export type OrderInput = z.output<typeof orderInput>;
export type PayInput = z.output<typeof payInput>;
export type ListInput = z.output<typeof listInput>;
