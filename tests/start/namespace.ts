// Linux namespaces that a test makes for itself. Nothing that is done in them reaches the rest of the machine.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { launch } from "../support/process";

/**
 * A new `net` or `mount` namespace, for one test. It needs no root, since it comes with a user namespace of its
 * own, or shares that of the namespace that it is made `beside`.
 */
export async function newNamespace(kind, { beside } = {}) {
  const unshare = beside ? beside.enter(["unshare"]) : ["unshare", "--user", "--map-root-user"];
  const holder = launch({}, { command: [...unshare, `--${kind}`, "sh", "-c", "echo; exec sleep 600"] });
  onTestFinished(() => holder.stop());
  const { stderr } = await Promise.race([once(holder.child.stdout, "data"), holder.ended]);
  if (stderr) throw new Error(`This test needs user namespaces. ${stderr}`);

  const { pid } = holder.child;
  const enter = (command) => [
    "nsenter",
    `--target=${pid}`,
    "--user",
    `--${kind}`,
    "--preserve-credentials",
    "--wd=.",
    ...command,
  ];
  function run(script) {
    const [program, ...rest] = enter(["sh", "-ec", `PATH=$PATH:/usr/sbin; ${script}`]);
    execFileSync(program, rest);
  }
  return { pid, enter, run };
}
