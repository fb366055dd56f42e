/** Express and Hono give a request one response object, and a keyed route may run several times. */
import { AsyncLocalStorage } from "node:async_hooks";
import { isPlain } from "../core/fingerprint";

type Members = Record<string, unknown>;

const running = new AsyncLocalStorage<{ target: object; draft: Members }>();

export interface Drafts {
  /** Calls `run`. All that it does to the diverted members, however late, is done to `draft`. */
  start<T>(draft: object, run: () => T): T;
  /** Whether the caller's async context is that of `draft`'s run. */
  isIn(draft: object): boolean;
  /** Gives the real members back to all code outside the runs. */
  end(): void;
}

/**
 * Diverts the members of `target` that make a response to a draft for each run, so that nothing reaches the
 * client before the commit, and nothing of a run that was rolled back ever does.
 * A copy of `target` would not do: helpers that an earlier middleware made still hold the real one.
 */
export function divert(target: object, names: string[]): Drafts {
  const real = Object.create(
    Object.getPrototypeOf(target) as object,
    Object.getOwnPropertyDescriptors(target),
  ) as Members;
  let latest: Members | undefined;

  function current(): Members | undefined {
    const run = running.getStore();
    // A library with callbacks can lose the async context, and its answer must still wait for the commit.
    return run?.target === target ? run.draft : latest;
  }

  for (const name of names) {
    Object.defineProperty(target, name, {
      configurable: true,
      get(): unknown {
        const draft = current();
        return draft ? draft[name] : Reflect.get(real, name, target);
      },
      set(value: unknown): void {
        const draft = current();
        if (draft) draft[name] = value;
        // A real setter must run on `target`. For a plain field `Reflect.set` declines, and `real` keeps the value.
        else if (!Reflect.set(real, name, value, target)) real[name] = value;
      },
    });
  }

  return {
    start: (draft, run) => running.run({ target, draft: (latest = draft as Members) }, run),
    isIn: (draft) => running.getStore()?.draft === draft,
    end: () => (latest = undefined),
  };
}

/** Parsed input for one run. A handler may change its input, and the next run must not see that. */
export function copyOf<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copyOf) as T;
  if (typeof value !== "object" || value === null || !isPlain(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, copyOf(field)])) as T;
}
