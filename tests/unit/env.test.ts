import { expect, test } from "vitest";
import { readEnv } from "../../src/server/env";

test("no setting is needed, and an empty one counts as unset", () => {
  const defaults = { PORT: 3000, HOST: "127.0.0.1", DATA_DIR: ".data", LAB: true, PAYMENT_CONCURRENCY: 100 };

  expect(readEnv({})).toEqual(defaults);
  expect(readEnv({ PORT: "", DATABASE_URL: " ", LAB: "" })).toEqual(defaults);
});

test("spaces and letter case are forgiven", () => {
  expect(readEnv({ PORT: " 8080 ", LAB: "Off" })).toMatchObject({ PORT: 8080, LAB: false });
  expect(readEnv({ PUBLIC_URL: " HTTPS://Shop.Example.com:443/ " }).PUBLIC_URL).toBe(
    "https://shop.example.com",
  );
});

test.each([
  ["PORT", "eighty", "must be a whole number"],
  ["PORT", "65536", "must be a whole number"],
  ["LAB", "maybe", "must be on or off"],
  ["DATABASE_URL", "mysql://user:secret@127.0.0.1/shop", "must look like postgresql://"],
  ["STRIPE_SECRET_KEY", "sk_live_secret", "must be a test key"],
  ["STRIPE_SECRET_KEY", "rk_live_secret", "must be a test key"],
  ["STRIPE_API_URL", "localhost:1", "must look like http://"],
  ["STRIPE_API_URL", "http://127.0.0.1:1/stripe", "must have no path"],
  ["PUBLIC_URL", "shop.test", "must look like https://"],
  ["PUBLIC_URL", "https://example.com/shop", "must have no path"],
  ["SMTP_URL", "user:secret@127.0.0.1", "must look like smtp://"],
])("%s=%s is refused by name, without its value", (name, value, rule) => {
  const read = () => readEnv({ [name]: value });

  expect(read).toThrow(`${name} ${rule}`);
  expect(read).not.toThrow(value);
});
