// Runs a command with TEST_DATABASE_URL set to a throwaway PostgreSQL server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { startPostgres } from "./postgres";

const [command, ...rest] = process.argv.slice(2);
const postgres = await startPostgres();
const env = { ...process.env, TEST_DATABASE_URL: postgres.url };
const [code] = await once(spawn(command, rest, { env, stdio: "inherit" }), "exit").finally(postgres.stop);
process.exit(code ?? 1);
