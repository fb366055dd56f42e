import { expect } from "vitest";
import { AS_IN_A_TERMINAL } from "../support/clone";

const SHELL = process.platform === "win32" ? ["cmd.exe", "/d", "/c"] : ["sh", "-c"];

/** The arguments for `launch` or `startProcess` that run a line as if it were typed in the folder `cwd`. */
export const typed = (line, cwd, env = {}) => [
  { ...AS_IN_A_TERMINAL, NO_COLOR: "1", ...env },
  { command: [...SHELL, line], cwd, group: true },
];

/** Returns what the process printed on stdout. */
export async function expectToPass({ ended }) {
  const { code, stdout, stderr } = await ended;
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}
