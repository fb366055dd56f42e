import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";

const DEBIAN = "/usr/lib/postgresql";

/** Debian keeps the server's programs off the PATH. */
function program(name) {
  const newest = existsSync(DEBIAN) && readdirSync(DEBIAN).sort().at(-1);
  return newest ? join(DEBIAN, newest, "bin", name) : name;
}

/** PostgreSQL and pgbouncer refuse to run as root. */
export const serverUser = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};

export function serverFolder() {
  const folder = mkdtempSync(join(tmpdir(), "order-once-"));
  if (serverUser.uid) chownSync(folder, serverUser.uid, serverUser.gid);
  return folder;
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function query(url, sql, values = []) {
  const client = new pg.Client(url);
  await client.connect();
  return client.query(sql, values).finally(() => client.end());
}

export async function untilItAnswers(url) {
  for (let tries = 0; ; tries++) {
    try {
      return await query(url, "SELECT 1");
    } catch (error) {
      if (tries === 600) throw error;
      await sleep(100);
    }
  }
}

/** A new, empty database on the server at `url`, with these settings as its defaults. */
export async function createDatabase(url, settings = {}) {
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await query(url, `CREATE DATABASE ${name}`);
  for (const [setting, value] of Object.entries(settings)) {
    await query(url, `ALTER DATABASE ${name} SET ${setting} = '${value}'`);
  }
  return new URL(name, url).href;
}

/** A throwaway PostgreSQL server on loopback, with its default durability unless `settings` say otherwise. */
export async function startPostgres(settings = {}) {
  const [cwd, port] = [serverFolder(), await freePort()];
  const url = `postgresql://postgres@127.0.0.1:${port}/postgres`;
  const initdb = ["-D", cwd, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"];
  execFileSync(program("initdb"), initdb, { cwd, ...serverUser });
  const all = { port, listen_addresses: "127.0.0.1", unix_socket_directories: "", ...settings };
  const flags = Object.entries(all).map(([name, value]) => `--${name}=${value}`);

  let server, ended;
  async function up() {
    server = spawn(program("postgres"), ["-D", cwd, ...flags], { cwd, stdio: "ignore", ...serverUser });
    ended = once(server, "exit");
    await untilItAnswers(url);
  }
  /** SIGQUIT is PostgreSQL's immediate shutdown: the next start recovers as from a crash. */
  async function down() {
    server.kill("SIGQUIT");
    await ended;
  }
  async function stop() {
    await down();
    rmSync(cwd, { recursive: true, force: true });
  }

  process.once("exit", () => server.kill("SIGQUIT"));
  await up();
  return { url, port, up, down, stop };
}
