import { join } from "node:path";
import { ROOT } from "../../src/server/root";
import { emptyFolder, run } from "./project";

export default async function pack({ provide }) {
  const folder = emptyFolder();
  provide(
    "tarball",
    join(folder.path, await run(ROOT, `npm pack --silent --pack-destination ${folder.path}`)),
  );
  return folder.remove;
}
