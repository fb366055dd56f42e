#!/usr/bin/env node
import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import manifest from "../../package.json" with { type: "json" };
import { exitWith, StartError } from "../server/start-error";

const HELP = `Order Once: a checkout that cannot order twice.

Usage: order-once [command] [options]

Commands:
  start            Start the shop, the lab and the workshop (the default)
  demo [--json]    Run every failure against each implementation, and print what happened
  review [--json]  List the orders whose card may or may not have been charged
  settle <order> paid|failed
                   Decide one of them, by its number or id
  key <key> [--json]
                   Show what is stored under an idempotency key
  reset            Delete the embedded database

Options:
  --port <number>  Default: PORT, or 3000
  --host <address> Default: HOST, or 127.0.0.1. Use 0.0.0.0 to serve a room
  --help, --version

Environment:
  PUBLIC_URL             The address that browsers use, if a proxy is in front
  DATABASE_URL           A PostgreSQL server. Unset: the embedded database
  DATA_DIR               Where the embedded database lives. Default: .data
  LAB                    "off" removes every demo route
  STRIPE_SECRET_KEY      A Stripe test key. Unset: the local simulator
  STRIPE_API_URL         Another address for Stripe's API
  STRIPE_WEBHOOK_SECRET  The signing secret of POST /api/webhooks/stripe
  PAYMENT_CONCURRENCY    Calls to the payment provider that one process makes at once. Default: 100
  SMTP_URL               A mail server for receipts. Unset: the inbox in the app`;

function readArguments() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: {
        port: { type: "string", short: "p" },
        host: { type: "string" },
        dev: { type: "boolean", default: false },
        json: { type: "boolean", default: false },
        help: { type: "boolean", short: "h" },
        version: { type: "boolean", short: "v" },
      },
    });
  } catch (error) {
    throw new StartError(`${(error as Error).message.split(/\.\s/)[0]}. See --help.`);
  }
}

type Command = (flags: ReturnType<typeof readArguments>["values"], words: string[]) => Promise<void>;

/** The lab may have been deleted, so its path is kept from the compiler and the bundler. */
const LAB_COMMAND = new URL("../lab/command.js", import.meta.url).href;

/** Each command loads only what it needs, so that a mistake is reported at once. */
const COMMANDS: Record<string, () => Promise<Command>> = {
  start: async () => (await import("./start")).start,
  async demo() {
    if (!existsSync(new URL(".", LAB_COMMAND)))
      throw new StartError("`demo` needs the lab, which is deleted.");
    return ((await import(LAB_COMMAND)) as { demo: Command }).demo;
  },
  review: async () => (await import("./operator")).review,
  settle: async () => (await import("./operator")).settle,
  key: async () => (await import("./operator")).key,
  reset: async () => (await import("./reset")).reset,
};

async function main(): Promise<void> {
  const { values, positionals } = readArguments();
  if (values.help) return console.log(HELP);
  if (values.version) return console.log(manifest.version);

  // Before `env` is first imported, which is when it reads them.
  if (values.port !== undefined) process.env.PORT = values.port;
  if (values.host !== undefined) process.env.HOST = values.host;

  const [name = "start", ...words] = positionals;
  const command = Object.hasOwn(COMMANDS, name) ? await COMMANDS[name]?.() : undefined;
  // Only a command that declares a second parameter takes further words.
  if (!command || (words.length > 0 && command.length < 2)) {
    throw new StartError(`There is no command "${positionals.join(" ")}". See --help.`);
  }
  await command(values, words);
}

// A reader such as `head` may close the pipe early. The output is then dropped, and the command still cleans up.
process.stdout.on("error", (error: NodeJS.ErrnoException) => error.code === "EPIPE" || exitWith(error));

main().catch(exitWith);
