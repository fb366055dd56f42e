#!/usr/bin/env node
import { parseArgs } from "node:util";
import manifest from "../../package.json" with { type: "json" };
import { readSettings, StartError } from "../server/settings";

const HELP = `Order Once: a checkout that cannot order twice.

Usage: order-once [command] [options]

Commands:
  start            Start the shop, the lab and the workshop (the default)
  demo [--json]    Run every failure against four implementations, and print what happened
  reset            Delete the embedded database

Options:
  --port <number>  Default: PORT, or 3000
  --host <address> Default: HOST, or 127.0.0.1. Use 0.0.0.0 to serve a room
  --help, --version

Environment:
  DATABASE_URL       A PostgreSQL server. Unset: the embedded database
  DATA_DIR           Where the embedded database lives. Default: .data
  LAB                "off" removes every demo route
  STRIPE_SECRET_KEY  A Stripe test key. Unset: the local simulator
  STRIPE_API_URL     Another address for Stripe's API
  SMTP_URL           A mail server for receipts. Unset: the inbox in the app`;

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

async function main(): Promise<void> {
  const { values, positionals } = readArguments();
  if (values.help) return console.log(HELP);
  if (values.version) return console.log(manifest.version);

  const { env } = process;
  const settings = readSettings({ ...env, PORT: values.port ?? env.PORT, HOST: values.host ?? env.HOST });
  const command = positionals.join(" ") || "start";
  // Each command loads only what it needs, so that a mistake is reported at once.
  if (command === "start") return (await import("./start")).start(settings, values);
  if (command === "demo") return (await import("./demo")).demo(settings, values);
  if (command !== "reset") throw new StartError(`There is no command "${command}". See --help.`);

  if (settings.DATABASE_URL)
    throw new StartError("reset deletes only the embedded database, and DATABASE_URL is set.");
  await (await import("./database/embedded")).deleteEmbedded(settings.DATA_DIR);
  console.log(`Deleted the database in ${settings.DATA_DIR}. The next start makes a new one.`);
}

main().catch((error: unknown) => {
  console.error(error instanceof StartError ? error.message : error);
  process.exit(1);
});
