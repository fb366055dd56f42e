/** Express and Hono give a request one response object, and a keyed route may run several times. */
import { AsyncLocalStorage } from "node:async_hooks";

type Members = Record<string, unknown>;

const running = new AsyncLocalStorage<{ drafts: Drafts; draft: object }>();

/**
 * Gives each run of one request a draft of the response, so that no part of an answer reaches the client before
 * the commit, or ever if its run was rolled back. Handing the run a copy would not do: helpers that an
 * earlier middleware made still hold the real object. So the real object's members lead to the caller's draft.
 */
export class Drafts {
  private latest?: object;

  /** The draft of the run in whose async context the caller is. */
  get own(): object | undefined {
    const run = running.getStore();
    return run?.drafts === this ? run.draft : undefined;
  }

  divert(target: object, names: string[]): this {
    const prototype = Object.getPrototypeOf(target) as object;
    const real = Object.create(prototype, Object.getOwnPropertyDescriptors(target)) as Members;
    // A library with callbacks can lose the async context, and its answer must still wait for the commit.
    const current = () => (this.own ?? this.latest) as Members | undefined;
    for (const name of names) {
      Object.defineProperty(target, name, {
        configurable: true,
        get: () => (current() ? current()![name] : Reflect.get(real, name, target)),
        set(value: unknown): void {
          // A real setter must run on `target`. For a plain field `Reflect.set` declines, and `real` keeps the value.
          if (current() || !Reflect.set(real, name, value, target)) (current() ?? real)[name] = value;
        },
      });
    }
    return this;
  }

  /** Calls `run`. All that it does to the diverted members, however late, is done to `draft`. */
  start<T>(draft: object, run: () => T): T {
    return running.run({ drafts: this, draft: (this.latest = draft) }, run);
  }

  /** Gives the real members back to all code outside the runs. */
  end(): void {
    this.latest = undefined;
  }
}
