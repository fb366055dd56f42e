import { existsSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json";
import { ROOT } from "../../src/server/root";
import { cloneCheckout } from "../support/clone";
import { emptyFolder, run } from "./project";

/** Vitest's global set-up. It packs the library, as `library`. */
export default async function pack({ provide }) {
  const { path, remove } = emptyFolder();
  provide("library", join(path, await run(ROOT, `npm run -s pack:library -- --pack-destination ${path}`)));
  provide("tarballs", path);
  return remove;
}

/**
 * The whole app's tarball, made at its first use in a run. It comes from a git URL, for which npm does the same
 * as in `npm install git+…`: it clones, installs, and runs `prepare`, and so `prepack`. One build tests both ways.
 */
export async function packApp(tarballs) {
  const tarball = join(tarballs, `${manifest.name}-${manifest.version}.tgz`);
  if (existsSync(tarball)) return tarball;
  const clone = cloneCheckout();
  await run(tarballs, `npm pack git+file://${clone.path}`).finally(clone.remove);
  return tarball;
}
