type Fields = Record<string, unknown>;

export const isObject = (value: unknown): value is Fields => Object(value) === value;

/** Compares as the server's fingerprint does: field order does not matter, and `undefined` is absent. */
export function same(a: unknown, b: unknown): boolean {
  if (!isObject(a) || !isObject(b)) return a === b || Object.is(a, b);
  const [first, second] = [contentOf(a), contentOf(b)];
  return Object.keys({ ...first, ...second }).every((name) => same(first[name], second[name]));
}

/** A plain object's fields. For anything else, its kind and what it holds, so that a copy as `{}` differs. */
function contentOf(value: Fields): Fields {
  // Counts the steps to the root, since each frame of a page has an `Object.prototype` of its own.
  if (!Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value)) return value;
  // A Date, a URL or a Decimal has `toJSON`. An array, a Map, a Set and bytes have items.
  const json = (value.toJSON as (() => unknown) | undefined)?.();
  const items = Array.from(value as unknown as ArrayLike<unknown>);
  return { ...value, ...items, length: items.length, json, kind: {}.toString.call(value) };
}
