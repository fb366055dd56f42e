import { z } from "zod";

const url = (protocol: RegExp, example: string): z.ZodOptional<z.ZodURL> =>
  z.url({ protocol, error: `must look like ${example}` }).optional();

const PORT_RULE = "must be a whole number from 0 to 65535";

const environment = z.object({
  PORT: z.coerce.number(PORT_RULE).int(PORT_RULE).min(0, PORT_RULE).max(65535, PORT_RULE).default(3000),
  HOST: z.string().default("127.0.0.1"),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must look like postgresql://user:password@host:5432/database")
    .optional(),
  DATA_DIR: z.string().default(".data"),
  LAB: z.stringbool("must be on or off").default(true),
  STRIPE_SECRET_KEY: z
    .string()
    .regex(
      /^[sr]k_test_/,
      "must be a test key (sk_test_…): this shop has only test cards, so a live key is refused",
    )
    .optional(),
  STRIPE_API_URL: url(/^https?$/, "http://127.0.0.1:12111").refine(
    // The SDK takes a host and a port, so a path would be dropped without a word.
    (value) => !value || !/\/\/[^/]+\/./.test(value),
    "must have no path",
  ),
  SMTP_URL: url(/^smtps?$/, "smtp://user:password@host:587"),
});

export type Settings = z.infer<typeof environment>;

/** Something that the person starting the app can put right. Its message is the whole report. */
export class StartError extends Error {}

/** An empty variable counts as unset. Values are never echoed, since several hold passwords. */
export function readSettings(env: Record<string, string | undefined>): Settings {
  const given = Object.keys(environment.shape).map((name) => [name, env[name]?.trim() || undefined]);
  const { data, error } = environment.safeParse(Object.fromEntries(given));
  if (data) return data;
  throw new StartError(error.issues.map(({ path, message }) => `${path.join()} ${message}.`).join(" "));
}
