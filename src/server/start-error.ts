/** Something that the person starting the app can put right. Its message is the whole report. */
export class StartError extends Error {
  override name = "StartError";
}

/** Ends the process, with one line for a `StartError` and a stack for anything else. */
export function exitWith(error: unknown): never {
  // By name, since each of Next's bundles has its own copy of the class.
  console.error(error instanceof Error && error.name === "StartError" ? error.message : error);
  process.exit(1);
}
