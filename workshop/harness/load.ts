import { clock } from "./clock";
import type { Compiled, OWN_GLOBALS } from "./compile";
import { insist } from "./failure";

/** A file as one process has it: with its own variables, its own `globalThis` and its own timers. */
export interface Loaded {
  /** An export that the file must have. */
  get: <T>(name: string) => T;
  exports: Record<string, unknown>;
  /** Ends its timers, as the end of the process would. */
  unload: () => void;
}

/** A module can be handed a value only through a global. Each load takes its own entry as it starts. */
const waiting = new Map<number, object>();
Object.assign(globalThis, { workshopGlobals: waiting });
let loads = 0;

/** `onWait` is called each time the file sets a timer. */
export async function load({ code }: Compiled, onWait: () => void): Promise<Loaded> {
  let unloaded = false;

  const timerFunction =
    (start: typeof clock.setTimeout) =>
    (callback: (...args: unknown[]) => void, ms?: number, ...args: unknown[]): unknown => {
      onWait();
      return start(() => unloaded || callback(...args), ms);
    };
  const own: Record<PropertyKey, unknown> = {};
  const ownGlobalThis = new Proxy(own, { get: (_, name) => own[name] ?? Reflect.get(globalThis, name) });
  Object.assign(own, {
    globalThis: ownGlobalThis,
    global: ownGlobalThis,
    setTimeout: timerFunction(clock.setTimeout),
    setInterval: timerFunction(clock.setInterval),
    clearTimeout: clock.clearTimeout,
    clearInterval: clock.clearInterval,
  } satisfies Record<(typeof OWN_GLOBALS)[number], unknown>);

  // The number also makes the text differ from every other load's, so that Node evaluates it afresh.
  const number = ++loads;
  waiting.set(number, own);
  const module = Buffer.from(`const ownGlobals = workshopGlobals.get(${number});${code}`);
  const exports = (await import(`data:text/javascript;base64,${module.toString("base64")}`).finally(() =>
    waiting.delete(number),
  )) as Record<string, unknown>;

  return {
    exports,
    get<T>(name: string) {
      insist(name in exports, `The file does not export \`${name}\`.`, "Keep the names of its exports.");
      return exports[name] as T;
    },
    unload: () => void (unloaded = true),
  };
}
