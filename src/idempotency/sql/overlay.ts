/** `target` with some members replaced. */
export function overlay<T extends object>(target: T, members: Record<string | symbol, unknown>): T {
  return new Proxy(target, {
    get: (_, name) => (Object.hasOwn(members, name) ? members[name] : (target as typeof members)[name]),
  });
}
