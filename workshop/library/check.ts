import * as last from "../6-expiry/check";
import type { Checks } from "../harness/harness";

/** Everything that was asked of the learner's middleware. */
export const checks: Checks = { ...last.earlier, ...last.checks };
