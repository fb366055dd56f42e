import { RETENTION_MS, type Transformer } from "../protocol";
import { randomKey } from "./random-key";
import { isObject, same } from "./same";

/** A submission as it is kept between page loads. Saved ones outlive releases: add to this, never change it. */
export interface Saved<Input, Output> {
  /** The version of this format. The app's own `version` option is `appVersion`. */
  version: 1;
  key: string;
  input: Input;
  owner: string;
  createdAt: number;
  cancelling?: true;
  success?: { data: Output };
  succeededAt?: number;
  /** The app's version at the first attempt, whose answer a replay still has after a deploy. */
  appVersion?: string | number;
}

export interface SavedOptions {
  /** Names the form. Each name has one submission at a time in a tab. */
  name: string;
  /** Needed if the input or the answer holds more than JSON can, such as a Date. Pass your router's. */
  transformer?: Transformer;
  /**
   * Default `sessionStorage`, which survives a reload and is copied to a duplicated tab.
   * `"memory"` writes nothing, for a form with a password in it. A reload then forgets the submission.
   */
  storage?: Pick<Storage, "getItem" | "setItem" | "removeItem"> | "memory";
  /** The value of the server's `scope`. Keys are private to a scope, so in another the same key would run again. */
  owner?: string;
  /**
   * For this long after a success, the same input is the same submission. After that it is a new one.
   * Default: as long as the key is safe to resend.
   */
  repeatMs?: number;
  /** Change it when the answer changes shape: a saved success of another version is forgotten. */
  version?: string | number;
}

const storageKey = (name: string): string => `order-once:submission:${name}`;

const storageOf = ({ storage }: SavedOptions): Exclude<SavedOptions["storage"], "memory"> =>
  storage === "memory" ? undefined : (storage ?? sessionStorage);

const encode = (value: unknown, { transformer }: SavedOptions): string =>
  JSON.stringify(transformer ? transformer.serialize(value) : value);

const decode = (text: string, { transformer }: SavedOptions): unknown =>
  transformer ? transformer.deserialize(JSON.parse(text)) : JSON.parse(text);

/** The copy that a reload would read back. Sending that copy from the start keeps every attempt identical. */
function copyAsSaved<T extends object>(value: T, options: SavedOptions): T {
  return decode(encode(value, options), options) as T;
}

/** A submission with a new key, and a copy of the input that later edits cannot change. */
export function newSubmission<Input, Output>(input: Input, options: SavedOptions): Saved<Input, Output> {
  const [owner, appVersion] = [options.owner ?? "", options.version];
  const saved = { version: 1 as const, key: randomKey(), input, owner, createdAt: Date.now() };
  return { ...copyAsSaved(saved, options), ...(appVersion !== undefined && { appVersion }) };
}

/** Stop well before the server forgets the key: an attempt spends time on the way, and clocks drift. */
const SAFE_SHARE_OF_RETENTION = 0.95;

export const isExpired = (createdAt: number, retentionMs = RETENTION_MS): boolean =>
  Math.abs(Date.now() - createdAt) > retentionMs * SAFE_SHARE_OF_RETENTION;

/** Why the server would treat the submission's key as a new one, if it would. */
export function staleness(
  { owner, createdAt }: Saved<unknown, unknown>,
  options: { owner?: string; retentionMs?: number },
): "other-owner" | "expired" | undefined {
  if (owner !== (options.owner ?? "")) return "other-owner";
  return isExpired(createdAt, options.retentionMs) ? "expired" : undefined;
}

/** Whether the submission succeeded so long ago that the same input now means a new submission. */
export function isPastRepeat(saved: Saved<unknown, unknown>, options: SavedOptions): boolean {
  const { success, createdAt, succeededAt = createdAt } = saved;
  if (!success) return false;
  return !!staleness(saved, options) || Math.abs(Date.now() - succeededAt) >= (options.repeatMs ?? Infinity);
}

/** Longer than any real field's path, so that the search ends in an input that contains itself. */
const MAX_PATH_LENGTH = 200;

/** Names the field that saving would change or lose, if there is one. */
export function findUnsavable(value: unknown, path: string, options: SavedOptions): string | undefined {
  try {
    if (same(value, copyAsSaved({ value }, options).value)) return undefined;
  } catch {
    // JSON throws on a BigInt and on a cycle. The search below finds that field.
  }
  for (const [name, field] of isObject(value) && path.length < MAX_PATH_LENGTH ? Object.entries(value) : []) {
    const found = findUnsavable(field, `${path}.${name}`, options);
    if (found) return found;
  }
  return `${path} cannot be saved: use plain data, or a transformer.`;
}

export function load<Input, Output>(options: SavedOptions): Saved<Input, Output> | undefined {
  try {
    const text = storageOf(options)?.getItem(storageKey(options.name));
    const saved = text ? (decode(text, options) as Saved<Input, Output>) : undefined;
    return saved?.version === 1 ? saved : undefined;
  } catch {
    // Storage is blocked or absent, or holds text that this transformer cannot read.
    return undefined;
  }
}

/** Saves the submission, or removes it if given none. Returns a message if the storage has no room. */
export function save(saved: Saved<unknown, unknown> | undefined, options: SavedOptions): string | undefined {
  try {
    const storage = storageOf(options);
    if (saved) storage?.setItem(storageKey(options.name), encode(saved, options));
    else storage?.removeItem(storageKey(options.name));
  } catch (error) {
    // Any other error means that storage is blocked or absent. The submission lives in memory until the page goes.
    if ((error as Error).name === "QuotaExceededError") return "input is too large for the storage quota.";
  }
}
