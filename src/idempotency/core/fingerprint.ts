import { hash } from "node:crypto";

/** Deeper than any real input, and far short of the call stack's limit. It also ends a cycle. */
const MAX_DEPTH = 64;
/** A transformer can unfold a small body into gigabytes, by referring to one value many times. */
const MAX_VALUES = 1_000_000;
const MAX_CHARACTERS = 50_000_000;

/**
 * SHA-256 of a procedure's path and its input, or `undefined` for input that has no stable text,
 * such as a file or a stream. Field order does not matter, and a field that is `undefined` is absent.
 * A class instance without `toJSON` has no stable text either, unless `readsInstances` lets its fields stand for it.
 *
 * Fingerprints are stored, so a change to this text would turn honest retries into refusals.
 */
export function fingerprint(
  path: string,
  input: unknown,
  { readsInstances = false } = {},
): string | undefined {
  let values = 0;
  let characters = 0;

  function counted(text: string): string {
    if ((characters += text.length) > MAX_CHARACTERS) throw new Unsupported();
    return text;
  }

  function canonical(value: unknown, depth: number): string {
    if (depth > MAX_DEPTH || ++values > MAX_VALUES) throw new Unsupported();
    if (typeof value === "string") return counted(JSON.stringify(value));
    if (typeof value === "bigint") return counted(`${value}n`);
    if (typeof value === "number" || typeof value === "boolean") return String(value);
    if (value === null || value === undefined) return String(value);
    if (typeof value !== "object") throw new Unsupported();

    const inner = (item: unknown): string => canonical(item, depth + 1);
    // Not `map`, which would pass over the holes of a sparse array without counting them.
    if (Array.isArray(value)) return `[${Array.from(value, inner).join()}]`;
    if (value instanceof Date) return `Date(${value.getTime()})`;
    if (value instanceof Map) return `Map${inner([...value])}`;
    if (value instanceof Set) return `Set${inner([...value])}`;
    if (value instanceof Uint8Array) return counted(`Bytes(${Buffer.from(value).toString("base64")})`);
    if (hasToJSON(value)) return `JSON(${inner(value.toJSON())})`;
    if (!readsInstances && !isPlain(value)) throw new Unsupported();

    const object = value as Record<string, unknown>;
    const names = Object.keys(object).filter((name) => object[name] !== undefined);
    const fields = names.sort().map((name) => `${counted(JSON.stringify(name))}:${inner(object[name])}`);
    return `{${fields.join()}}`;
  }

  try {
    return hash("sha256", canonical([path, input], 0));
  } catch (error) {
    if (error instanceof Unsupported) return undefined;
    throw error;
  }
}

class Unsupported extends Error {}

/** A URL or a Decimal, for example. */
function hasToJSON(value: object): value is { toJSON(): unknown } {
  return "toJSON" in value && typeof value.toJSON === "function";
}

/** Counts the steps to the root, since Next gives some code an `Object.prototype` of its own. */
export function isPlain(value: object): value is Record<string, unknown> {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** A form as data that can be fingerprinted: sorted by name, with each file as its name and a hash. */
export function formEntries(form: FormData): Promise<unknown[]> {
  const hashOf = async (file: File): Promise<string> => hash("sha256", Buffer.from(await file.arrayBuffer()));
  const sorted = [...form].sort(([a], [b]) => Number(a > b) - Number(a < b));
  return Promise.all(
    sorted.map(async ([name, value]) =>
      typeof value === "string" ? [name, value] : [name, value.name, await hashOf(value)],
    ),
  );
}
