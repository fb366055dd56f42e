import { execSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../src/server/root";
import { UNSET } from "./settings";

/** What `npm start` runs, with no npm in between, so that a signal reaches the app itself. */
export const START = [process.execPath, "--import", "tsx", "src/cli/main.ts"];

const running = new Set();

/** Ends every process that `launch` has started and that still runs. */
export const killAll = () => Promise.all([...running].map((stop) => stop("SIGKILL")));
process.once("exit", killAll);

/** An old build is not noticed: run `npm run build` after changing the server. */
export function buildIfMissing() {
  if (existsSync(join(ROOT, ".next", "BUILD_ID"))) return;
  console.log("There is no production build, so `npm run build` runs first.");
  execSync("npm run build", { cwd: ROOT, stdio: "inherit", env: { ...process.env, NODE_ENV: "production" } });
}

/** Windows has neither groups nor signals, so there the process is killed with its descendants. */
function signalGroup(pid, name) {
  if (process.platform === "win32") return spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
  try {
    process.kill(-pid, name);
  } catch (error) {
    // The group has ended, and its output is still to be read.
    if (error.code !== "ESRCH") throw error;
  }
}

/**
 * Runs the app, or another `command`, as a real process on a free port.
 * With `group` it leads a process group, as a command in a terminal does, and `signal` reaches all of that.
 */
export function launch(env, { command = START, group = false, cwd = ROOT } = {}) {
  const [program, ...rest] = command;
  const child = spawn(program, rest, {
    cwd,
    env: { ...process.env, ...UNSET, PORT: "0", ...env },
    stdio: ["ignore", "pipe", "pipe"],
    detached: group && process.platform !== "win32",
  });
  const printed = { stdout: "", stderr: "" };
  for (const name of Object.keys(printed)) {
    child[name].setEncoding("utf8").on("data", (text) => (printed[name] += text));
  }

  const signal = (name) => running.has(stop) && (group ? signalGroup(child.pid, name) : child.kill(name));
  running.add(stop);
  // "close" waits for every process that shares the output, so also for any that was left behind.
  const ended = once(child, "close").then(([code]) => {
    running.delete(stop);
    return { code, ...printed };
  });

  function stop(name = "SIGTERM") {
    signal(name);
    return ended;
  }
  return { child, printed, ended, signal, stop };
}

/** The production app as a real process, once it is ready at `url`. Give it DATABASE_URL or DATA_DIR. */
export async function startProcess(env, options) {
  const app = launch(env, options);
  const port = await new Promise((resolve, reject) => {
    app.child.stdout.on("data", function look() {
      const ready = /ready at http:\/\/localhost:(\d+)\s/.exec(app.printed.stdout);
      if (!ready) return;
      app.child.stdout.off("data", look);
      resolve(Number(ready[1]));
    });
    app.ended.then(({ stderr }) => reject(new Error(`The app ended before it was ready: ${stderr}`)), reject);
  });
  return { ...app, port, url: `http://127.0.0.1:${port}` };
}
