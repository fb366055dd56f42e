import { keys } from "../server/db";
import { StartError } from "../server/start-error";
import { withDatabase } from "./with-database";

/** `order-once key <key>`: what each caller who used that idempotency key was answered. */
export async function key({ json }: { json: boolean }, words: string[]): Promise<void> {
  const [typed] = words;
  if (!typed || words.length > 1) throw new StartError("Usage: order-once key <idempotency key>");
  const rows = await withDatabase(() => keys.lookUp({ key: typed.trim() }));

  if (json) return console.log(JSON.stringify(rows, null, 2));
  if (rows.length === 0) {
    throw new StartError(
      `Nothing is stored under the key "${typed}". No request with it has committed, or it has expired and been purged.`,
    );
  }
  for (const { scope, createdAt, expiresAt, answer } of rows) {
    console.log(`Scope ${scope}
  first used  ${createdAt.toISOString()}
  ${expiresAt < new Date() ? "expired" : "expires"}     ${expiresAt.toISOString()}
  answer      ${answer}
`);
  }
}
