import type { Transformer } from "../protocol";

/** A submission as it is kept between page loads. Saved ones outlive releases: add to this, never change it. */
export interface Saved<Input, Output> {
  version: 1;
  key: string;
  input: Input;
  owner: string;
  createdAt: number;
  success?: { data: Output };
}

export interface SavedOptions {
  /** Names the form. Each name has one submission at a time in a tab. */
  name: string;
  /** Needed if the input or the answer holds more than JSON can, such as a Date. Pass your router's. */
  transformer?: Transformer;
  /** Default `sessionStorage`, which survives a reload and is copied to a duplicated tab. */
  storage?: Pick<Storage, "getItem" | "setItem" | "removeItem">;
}

const slot = (name: string): string => `order-once:submission:${name}`;

const encode = (value: unknown, { transformer }: SavedOptions): string =>
  JSON.stringify(transformer ? transformer.serialize(value) : value);

const decode = (text: string, { transformer }: SavedOptions): unknown =>
  transformer ? transformer.deserialize(JSON.parse(text)) : JSON.parse(text);

/** The copy that a reload would read back. Sending that from the start keeps every attempt identical. */
export function freeze<T extends object>(value: T, options: SavedOptions): T {
  return decode(encode(value, options), options) as T;
}

export function load<Input, Output>(options: SavedOptions): Saved<Input, Output> | undefined {
  try {
    const text = (options.storage ?? sessionStorage).getItem(slot(options.name));
    const saved = text ? (decode(text, options) as Saved<Input, Output>) : undefined;
    return saved?.version === 1 ? saved : undefined;
  } catch {
    return undefined;
  }
}

export function save(saved: Saved<unknown, unknown> | undefined, options: SavedOptions): void {
  try {
    const storage = options.storage ?? sessionStorage;
    if (saved) storage.setItem(slot(options.name), encode(saved, options));
    else storage.removeItem(slot(options.name));
  } catch {
    // Storage is blocked or full. The submission lives on in memory until the page goes.
  }
}
