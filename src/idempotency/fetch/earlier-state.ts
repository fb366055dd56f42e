/**
 * Middleware before `idempotent` runs once, and may leave a cart or a user for a route that runs several times.
 * A run that emptied the cart and was rolled back must not leave the next run nothing to order.
 */
import { fingerprint, isPlain } from "../core/fingerprint";

type Fields = Record<string, unknown>;

/** A copy of nested arrays, Maps, Sets and plain objects. Any other object in `value` is shared with the copy. */
export function copyOf<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copyOf) as T;
  if (value?.constructor === Map) return new Map(copyOf([...(value as Map<unknown, unknown>)])) as T;
  if (value?.constructor === Set) return new Set(copyOf([...(value as Set<unknown>)])) as T;
  if (typeof value !== "object" || value === null || !isPlain(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, copyOf(field)])) as T;
}

/** Returns a function that puts the fields of `object` back as they are now. */
export function restorerOf(object: Fields): () => void {
  const before = copyOf({ ...object });
  return () => {
    for (const name of Object.keys(object)) delete object[name];
    Object.assign(object, copyOf(before));
  };
}

/**
 * Notes the data in `fields`. The returned function gives a copy, as it was, of each field that has changed since,
 * and throws if no copy can be made. A field is not changed back in place, because other requests may share it.
 */
export function replacementsFor(fields: object, holderName: string): () => Fields {
  const noted = Object.entries(fields as Fields).flatMap(([name, value]) => {
    const hash = hashOfData(value);
    return hash ? [{ name, value, hash, copy: copyOf(value) }] : [];
  });
  return () => {
    const replacements: Fields = {};
    for (const { name, value, hash, copy } of noted) {
      if (hashOfData(value) === hash) continue;
      if (hashOfData(copy) !== hash) throw new Error(cannotCopy(`${holderName}.${name}`));
      replacements[name] = copyOf(copy);
    }
    return replacements;
  };
}

/** A hash of plain data and models. A service such as a pool holds functions or a cycle, and has no hash. */
function hashOfData(value: unknown): string | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  try {
    return fingerprint("", value, { readsInstances: true });
  } catch {
    // A getter or a `toJSON` of the app's has thrown, which must not fail a request that may never run again.
    return undefined;
  }
}

const cannotCopy = (field: string): string =>
  `This route has to run again, after a step or a conflict, and cannot: its last run changed \`${field}\`, ` +
  "which is not plain data and cannot be put back. Load that object after `idempotent`, or leave it unchanged.";
