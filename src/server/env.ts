import { z } from "zod";
import { shared } from "./shared";
import { StartError } from "./start-error";

const url = (protocol: RegExp, example: string): z.ZodOptional<z.ZodURL> =>
  z.url({ protocol, error: `must look like ${example}` }).optional();

/** Only the scheme, the host and the port are used, so a path is refused rather than dropped without a word. */
const origin = (example: string): z.ZodOptional<z.ZodURL> =>
  url(/^https?$/, example).refine((value) => !value || !/\/\/[^/]+\/./.test(value), "must have no path");

function wholeNumber(min: number, max: number): z.ZodCoercedNumber {
  const rule = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number(rule).int(rule).min(min, rule).max(max, rule);
}

const environment = z.object({
  PORT: wholeNumber(0, 65535).default(3000),
  HOST: z.string().default("127.0.0.1"),
  PUBLIC_URL: origin("https://shop.example.com").transform((value) => value && new URL(value).origin),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must look like postgresql://user:password@host:5432/database")
    .optional(),
  DATA_DIR: z.string().default(".data"),
  LAB: z.stringbool("must be on or off").default(true),
  STRIPE_SECRET_KEY: z
    .string()
    .regex(
      /^(sk|rk|rkcs)_test_/,
      "must be a test key (sk_test_…): this shop has only test cards, so a live key is refused",
    )
    .optional(),
  STRIPE_API_URL: origin("http://127.0.0.1:12111"),
  STRIPE_WEBHOOK_SECRET: z
    .string()
    .regex(/^whsec_/, "must be a webhook's signing secret (whsec_…)")
    .optional(),
  PAYMENT_CONCURRENCY: wholeNumber(1, 1000).default(100),
  SMTP_URL: url(/^smtps?$/, "smtp://user:password@host:587"),
});

export type Env = z.infer<typeof environment>;

/** An empty variable counts as unset. Values are never echoed, since several hold passwords. */
export function readEnv(source: Record<string, string | undefined>): Env {
  const given = Object.keys(environment.shape).map((name) => [name, source[name]?.trim() || undefined]);
  const { data, error } = environment.safeParse(Object.fromEntries(given));
  if (data) return data;
  throw new StartError(error.issues.map(({ path, message }) => `${path.join()} ${message}.`).join(" "));
}

export const env: Env = shared("env", () => readEnv(process.env));
