type Fields = Record<string, unknown>;

export const isObject = (value: unknown): value is Fields => Object(value) === value;

/** The class by its name, since each frame of a page has an `Object` and a `Date` of its own. */
const classOf = (value: object): string =>
  (Object.getPrototypeOf(value) as object | null)?.constructor.name ?? "Object";

/** Compares as the server's fingerprint does: field order does not matter, and `undefined` is absent. */
export function same(a: unknown, b: unknown): boolean {
  if (!isObject(a) || !isObject(b)) return a === b || Object.is(a, b);
  const [first, second] = [fieldsOf(a), fieldsOf(b)];
  return (
    classOf(a) === classOf(b) &&
    Object.keys({ ...first, ...second }).every((name) => same(first[name], second[name]))
  );
}

/** A Date, a URL or a Decimal is compared by its JSON. An array, a Map, a Set or bytes, by their items. */
function fieldsOf(value: Fields): Fields {
  if (typeof value.toJSON === "function") return { value: (value.toJSON as () => unknown)() };
  if (!(Symbol.iterator in value)) return value;
  // The last item marks the length, which trailing `undefined` items would otherwise hide.
  return [...(value as Iterable<unknown>), true] as unknown as Fields;
}
