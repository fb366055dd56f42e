import { STATUS_CODES } from "node:http";
import { KEY_HEADER, REPLAYED_HEADER } from "../../idempotency/protocol";
import type { Lane, StepKind } from "./result";

/** Only the headers that bear on the story, and never a token. */
const SHOWN = [KEY_HEADER, REPLAYED_HEADER, "Retry-After"];

function httpText(firstLine: string, headers: Headers, body: string): string {
  const lines = SHOWN.filter((name) => headers.has(name)).map((name) => `${name}: ${headers.get(name)}`);
  return [firstLine, ...lines, "", body].join("\n");
}

/** The lane of a POST that is being sent. */
export function openLane(label: string, path: string, headers: Headers, body: string): Lane {
  const lane = { label, steps: [], request: httpText(`POST ${path}`, headers, body), answer: null };
  addStep(lane, "sent");
  return lane;
}

/** The clock is finer than `Date.now()`, so that no two steps share a moment. */
export function addStep(lane: Lane, kind: StepKind): void {
  lane.steps.push({ kind, at: performance.timeOrigin + performance.now() });
}

export function addAnswer(lane: Lane, { status, headers }: Response, body: string): void {
  lane.answer = httpText(`${status} ${STATUS_CODES[status]}`, headers, body);
}

/** Marks the lanes that executed after the work had been done as often as it should be. */
export function markSurplus(lanes: Lane[], expected: number): void {
  const executedAt = ({ steps }: Lane): number => steps.find(({ kind }) => kind === "executed")?.at ?? 0;
  const inOrder = lanes.filter(executedAt).sort((a, b) => executedAt(a) - executedAt(b));
  for (const lane of inOrder.slice(expected)) lane.wrong = true;
}
