"use client";
import { fetchMutation } from "../../idempotency/client";

/** Only built: an app that has no tRPC must be able to bundle `fetchMutation`. */
export default function Page() {
  return <button onClick={() => fetchMutation("/api/top-ups")({})}>Top up</button>;
}
