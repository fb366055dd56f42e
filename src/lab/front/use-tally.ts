import { useQuery, useQueryClient } from "@tanstack/react-query";
import { createTRPCClient, httpLink } from "@trpc/client";
import { useEffect } from "react";
import superjson from "superjson";
import type { DemoRouter } from "../../demo/router";
import type { Tally } from "../../demo/tally";
import type { Tapped } from "./wiretap";

const lab = createTRPCClient<DemoRouter>({
  links: [httpLink({ url: "/api/lab/trpc", transformer: superjson })],
});

const POLL_MS = 300;

/** Reads the counts back from the server after every attempt, and until its jobs have caught up. */
export function useTally({ attempts, after }: Tapped): Tally | undefined {
  // With protection off, the shop hears of only the first order, so it is told to look again too.
  const queries = useQueryClient();
  const ended = attempts.filter(({ outcome }) => outcome !== "sent").length;
  useEffect(() => void (ended && queries.invalidateQueries()), [queries, ended]);

  return useQuery({
    queryKey: ["tally", after],
    queryFn: () => lab.tally.query({ after }),
    refetchInterval: ({ state }) => (state.data?.busy ? POLL_MS : false),
  }).data;
}
