/** The API of the live checkout. A request picks a step and a button: the code that runs comes from the disk alone. */
import { TRPCError } from "@trpc/server";
import { z } from "zod";
import { MOST_MUGS, scenariosOf } from "../../workshop/harness/scenario-list";
import { publicProcedure, router } from "../server/trpc";
import { checkMine, handOut, progress, versionOf } from "./runner/mine";
import { checkFile, jobsWaiting, playFile } from "./runner/sandbox";
import { LIBRARY_FILE, myFile, readSteps } from "./texts";

/** Jobs run one at a time. Past this many, the last would wait for longer than anyone watches. */
const MOST_WAITING = 10;

/** Adds the step, with its file handed out. The page after the last step has none, and runs the real library. */
const stepProcedure = publicProcedure.input(z.object({ name: z.string() })).use(({ input, next }) => {
  const step = readSteps().find(({ name }) => name === input.name);
  if (step) handOut(step);
  else if (input.name !== "library")
    throw new TRPCError({ code: "NOT_FOUND", message: "There is no such step." });
  return next({ ctx: { step } });
});

/** `run` is whatever the page likes. It makes each save and each press a query of its own. */
const runProcedure = stepProcedure.input(z.object({ run: z.string().optional() })).use(({ next }) => {
  if (jobsWaiting() < MOST_WAITING) return next();
  throw new TRPCError({
    code: "TOO_MANY_REQUESTS",
    message: "Many runs are waiting. Try again in a moment.",
  });
});

export const workshopRouter = router({
  status: stepProcedure.query(({ ctx: { step } }) => ({
    version: step ? versionOf(step) : "",
    steps: readSteps().map((each) => ({ title: each.title, href: each.href, progress: progress(each) })),
  })),

  check: runProcedure.query(({ ctx: { step }, input }) =>
    step ? checkMine(step) : checkFile(input.name, { file: LIBRARY_FILE }),
  ),

  play: runProcedure
    .input(z.object({ scenario: z.string(), mugs: z.int().min(1).max(MOST_MUGS) }))
    .query(({ ctx: { step }, input }) => {
      const scenario = scenariosOf(input.name).find((id) => id === input.scenario);
      if (!scenario) throw new TRPCError({ code: "BAD_REQUEST", message: "This step has no such button." });
      return playFile(
        input.name,
        { file: step ? myFile(step) : LIBRARY_FILE },
        { scenario, mugs: input.mugs },
      );
    }),
});

export type WorkshopRouter = typeof workshopRouter;
