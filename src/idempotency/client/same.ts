type Fields = Record<string, unknown>;

export const isObject = (value: unknown): value is Fields => typeof value === "object" && value !== null;

/** The class by its name, since each frame of a page has an `Object` and a `Date` of its own. */
export const classOf = (value: object): string =>
  (Object.getPrototypeOf(value) as object | null)?.constructor.name ?? "Object";

/** Compares as the server's fingerprint does: field order does not matter, and `undefined` is absent. */
export function same(a: unknown, b: unknown): boolean {
  if (!isObject(a) || !isObject(b)) return a === b || Object.is(a, b);
  if (classOf(a) !== classOf(b)) return false;
  if (typeof a.toJSON === "function") return same(toJSON(a), toJSON(b));
  const [first, second] = [fieldsOf(a), fieldsOf(b)];
  return Object.keys({ ...first, ...second }).every((name) => same(first[name], second[name]));
}

/** A Date, a URL or a Decimal, for example. */
const toJSON = (value: Fields): unknown => (value.toJSON as () => unknown)();

/** An array, a Map, a Set or bytes are compared by their length and their items. */
function fieldsOf(value: Fields): Fields {
  if (!(Symbol.iterator in value)) return value;
  const items = [...(value as Iterable<unknown>)];
  return { ...items, length: items.length };
}
