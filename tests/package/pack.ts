import { join } from "node:path";
import { ROOT } from "../../src/server/root";
import { emptyFolder, run } from "./project";

/** Packs the app as `tarball`, and the library alone as `library`. */
export default async function pack({ provide }) {
  const folder = emptyFolder();
  const packed = async (command) =>
    join(folder.path, await run(ROOT, `${command} --silent --pack-destination ${folder.path}`));
  provide("tarball", await packed("npm pack"));
  provide("library", await packed("npm run -s pack:library --"));
  return folder.remove;
}
