import { build } from "esbuild";

/**
 * The packages that importing `specifier` loads, in the project at `path`. A package that is installed inside
 * another is named with it, as `a/node_modules/b`. Those in `external` are named, but not looked into.
 */
export async function packagesLoadedBy(specifier, { path, platform, external = [] }) {
  const stdin = { contents: `export * from "${specifier}"`, resolveDir: path };
  const options = { stdin, platform, external, absWorkingDir: path, format: "esm", logLevel: "silent" };
  const { inputs } = (await build({ ...options, bundle: true, write: false, metafile: true })).metafile;

  const left = Object.values(inputs)
    .flatMap(({ imports }) => imports.map(({ path }) => path))
    .flatMap((path) => external.filter((name) => `${path}/`.startsWith(`${name}/`)));
  const bundled = Object.keys(inputs).flatMap(
    (file) => /^node_modules\/((.*\/node_modules\/)?(@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? [],
  );
  return [...new Set([...bundled, ...left])].sort();
}
