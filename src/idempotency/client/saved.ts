import { RETENTION_MS, type Transformer } from "../protocol";
import { isObject, same } from "./same";

/** A submission as it is kept between page loads. Saved ones outlive releases: add to this, never change it. */
export interface Saved<Input, Output> {
  version: 1;
  key: string;
  input: Input;
  owner: string;
  createdAt: number;
  cancelling?: true;
  success?: { data: Output };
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
}

const slot = (name: string): string => `order-once:submission:${name}`;

const storageOf = ({ storage }: SavedOptions): Exclude<SavedOptions["storage"], "memory"> =>
  storage === "memory" ? undefined : (storage ?? sessionStorage);

const encode = (value: unknown, { transformer }: SavedOptions): string =>
  JSON.stringify(transformer ? transformer.serialize(value) : value);

const decode = (text: string, { transformer }: SavedOptions): unknown =>
  transformer ? transformer.deserialize(JSON.parse(text)) : JSON.parse(text);

/** The copy that a reload would read back. Sending that from the start keeps every attempt identical. */
function freeze<T extends object>(value: T, options: SavedOptions): T {
  return decode(encode(value, options), options) as T;
}

/** A submission with a new key, and a copy of the input that later edits cannot change. */
export function create<Input, Output>(
  input: Input,
  options: SavedOptions & { owner?: string },
): Saved<Input, Output> {
  // 128 random bits. `crypto.randomUUID` would do, but a page served over plain HTTP does not have it.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const key = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return freeze({ version: 1, key, input, owner: options.owner ?? "", createdAt: Date.now() }, options);
}

/** Stop well before the server forgets the key: an attempt spends time on the way, and clocks drift. */
const SAFE_SHARE_OF_RETENTION = 0.95;

/** Why the server would take this key for a new one, if it would. */
export function staleness(
  { owner, createdAt }: Saved<unknown, unknown>,
  options: { owner?: string; retentionMs?: number },
): "other-owner" | "expired" | undefined {
  if (owner !== (options.owner ?? "")) return "other-owner";
  const safeMs = (options.retentionMs ?? RETENTION_MS) * SAFE_SHARE_OF_RETENTION;
  return Math.abs(Date.now() - createdAt) > safeMs ? "expired" : undefined;
}

/** Longer than any real field's path, so that the search ends in an input that contains itself. */
const MAX_PATH_LENGTH = 200;

/** Names the field that saving would change or lose, if there is one. */
export function unsavable(value: unknown, path: string, options: SavedOptions): string | undefined {
  try {
    if (same(value, freeze({ value }, options).value)) return undefined;
  } catch {
    // JSON throws on a BigInt and on a cycle. The search below finds it.
  }
  for (const [name, field] of isObject(value) && path.length < MAX_PATH_LENGTH ? Object.entries(value) : []) {
    const found = unsavable(field, `${path}.${name}`, options);
    if (found) return found;
  }
  return `${path} cannot be saved: use plain data, or a transformer.`;
}

export function load<Input, Output>(options: SavedOptions): Saved<Input, Output> | undefined {
  try {
    const text = storageOf(options)?.getItem(slot(options.name));
    const saved = text ? (decode(text, options) as Saved<Input, Output>) : undefined;
    return saved?.version === 1 ? saved : undefined;
  } catch {
    return undefined;
  }
}

/** Says so if the storage has no room for it. */
export function save(saved: Saved<unknown, unknown> | undefined, options: SavedOptions): string | undefined {
  try {
    const storage = storageOf(options);
    if (saved) storage?.setItem(slot(options.name), encode(saved, options));
    else storage?.removeItem(slot(options.name));
  } catch (error) {
    // Any other error means that storage is blocked. The submission lives in memory until the page goes.
    if ((error as Error).name === "QuotaExceededError") return "input is too large for the storage quota.";
  }
}
