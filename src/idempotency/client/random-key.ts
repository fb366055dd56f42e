/** 128 random bits in hex. `crypto.randomUUID` would do, but a page served over plain HTTP does not have it. */
export function randomKey(): string {
  const empty = new Uint8Array(16);
  // React Native has no `crypto`. A key is no secret: it only has to differ from its caller's other keys.
  const bytes = globalThis.crypto?.getRandomValues(empty) ?? empty.map(() => Math.random() * 256);
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
