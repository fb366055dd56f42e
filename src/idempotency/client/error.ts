const MESSAGES = {
  unknown: "We could not confirm this. It may have gone through, and sending it again is safe.",
  stale: "An earlier submission was never confirmed. Check whether it went through.",
  unsettled: "This was not sent, because an earlier submission is not confirmed yet.",
  unsavable: "This was not sent, because it cannot be saved: ",
};

/** An error of the browser's own. It never means that the server said no. */
export class SubmissionError extends Error {
  override name = "SubmissionError";
  /** Absent, so that `error.data?.code` compiles for this error and tRPC's alike. */
  declare data?: undefined;

  constructor(
    readonly reason: keyof typeof MESSAGES,
    detail = "",
    options?: ErrorOptions,
  ) {
    super(MESSAGES[reason] + detail, options);
  }
}
