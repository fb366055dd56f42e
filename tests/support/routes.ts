import { readdirSync } from "node:fs";
import { join } from "node:path";
import { unescape } from "node:querystring";
import { ROOT } from "../../src/server/root";

const APP = join(ROOT, "src/app");

/** Next's rules for a folder's name: `(group)` is left out, `[name]` is one segment and `[...name]` is the rest. */
function patternOf(file) {
  const folders = file.split(/[\\/]/).slice(0, -1);
  const segments = folders
    .filter((name) => !name.startsWith("("))
    .map((name) => name.replace(/^\[\.{3}(\w+)]$/, "(?<$1>.+)").replace(/^\[(\w+)]$/, "(?<$1>[^/]+)"));
  return new RegExp(`^/${segments.join("/")}$`);
}

const vagueness = (file) => file.split("[").length + (file.includes("[...") ? 100 : 0);

const ROUTES = readdirSync(APP, { recursive: true })
  .filter((file) => file.endsWith("route.ts"))
  .sort((a, b) => vagueness(a) - vagueness(b))
  .map((file) => ({ file: join(APP, file), pattern: patternOf(file) }));

/** Hands a request to the route file that Next would choose. tests/start runs the same files in Next itself. */
export async function serveRoutes(request) {
  const { pathname } = new URL(request.url);
  const route = ROUTES.find(({ pattern }) => pattern.test(pathname));
  if (!route) return new Response(null, { status: 404 });

  const handler = (await import(route.file))[request.method.replace("HEAD", "GET")];
  if (!handler) return new Response(null, { status: 405 });
  const found = Object.entries(route.pattern.exec(pathname).groups ?? {});
  const params = Object.fromEntries(found.map(([name, value]) => [name, unescape(value)]));
  return handler(request, { params: Promise.resolve(params) });
}
