import { useSyncExternalStore } from "react";

export interface TabStore<T> {
  get: () => T;
  update: (changes: Partial<T>) => void;
  subscribe: (listener: () => void) => () => void;
  /** What the server renders, since it cannot see the tab's storage. */
  initial: T;
}

/** A value that survives a reload and the Back button. Where storage is blocked, it lasts as long as the page. */
export function createTabStore<T extends object>(name: string, initial: T): TabStore<T> {
  const slot = `order-once:${name}`;
  const listeners = new Set<() => void>();
  let value = { ...initial, ...withStorage((storage) => JSON.parse(storage.getItem(slot) ?? "{}") as T) };
  return {
    initial,
    get: () => value,
    update(changes) {
      value = { ...value, ...changes };
      withStorage((storage) => storage.setItem(slot, JSON.stringify(value)));
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

export function useTabStore<T>({ subscribe, get, initial }: TabStore<T>): T {
  return useSyncExternalStore(subscribe, get, () => initial);
}

function withStorage<T>(work: (storage: Storage) => T): T | undefined {
  try {
    return work(window.sessionStorage);
  } catch {
    return undefined;
  }
}
