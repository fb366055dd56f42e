"use client";
import { keepPreviousData, QueryClient, skipToken, useQuery } from "@tanstack/react-query";
import { createTRPCClient, httpLink } from "@trpc/client";
import { createTRPCOptionsProxy } from "@trpc/tanstack-react-query";
import Link from "next/link";
import { useState, type ReactNode } from "react";
import superjson from "superjson";
import type { Play, Report } from "../../../workshop/harness/protocol";
import type { WorkshopRouter } from "../router";
import styles from "./live.module.css";
import { LiveCheckout } from "./live-checkout";
import { OutcomeView } from "./outcome-view";

/** Soon enough that a save seems to show at once. A hidden tab does not ask. */
const LOOK_FOR_SAVE_MS = 600;

const queryClient = new QueryClient({
  // The server is on this machine, so being offline is no reason to wait. An old result is never shown again.
  defaultOptions: {
    queries: { networkMode: "always", retry: false, refetchOnWindowFocus: false, gcTime: 0 },
  },
});
const trpc = createTRPCOptionsProxy<WorkshopRouter>({
  client: createTRPCClient({ links: [httpLink({ url: "/api/workshop/trpc", transformer: superjson })] }),
  queryClient,
});

/** Runs the step's file at each press. A save plays the last press again, and then runs the check. */
export function Live({ name, file }: { name: string; file: string }): ReactNode {
  const [press, setPress] = useState<Play & { count: number }>();
  const status = useQuery(
    trpc.status.queryOptions({ name }, { refetchInterval: LOOK_FOR_SAVE_MS }),
    queryClient,
  );
  const version = status.data?.version;
  const keepLast = { placeholderData: keepPreviousData };
  const play = useQuery(
    trpc.play.queryOptions(
      press && version !== undefined ? { name, ...press, run: `${version}.${press.count}` } : skipToken,
      keepLast,
    ),
    queryClient,
  );
  const check = useQuery(
    trpc.check.queryOptions(version === undefined ? skipToken : { name, run: version }, keepLast),
    queryClient,
  );

  return (
    <>
      <p className="muted">
        This checkout runs <code>{file}</code>. Each press starts from empty tables
        {name !== "library" && ", and saving the file plays the last press again"}.
      </p>
      {status.error && (
        <p role="alert" data-tone="warn" className={styles.verdict}>
          The dev server does not answer, so what is shown here may be old. Is <code>npm run dev</code>{" "}
          running?
        </p>
      )}
      <LiveCheckout name={name} onPress={(next) => setPress({ ...next, count: (press?.count ?? 0) + 1 })} />

      <Result label="Result" query={play}>
        {play.data && <OutcomeView outcome={play.data} />}
      </Result>

      <h3>The check</h3>
      <Result label="Check" query={check}>
        {check.data && <ReportView report={check.data} />}
      </Result>

      <ol aria-label="Your progress" className={styles.progress}>
        {status.data?.steps.map(({ title, href, progress }) => (
          <li key={href} data-tone={{ passed: "good", started: "warn", "not started": "" }[progress]}>
            <Link href={href} prefetch={false}>
              {title}: {progress}
            </Link>
          </li>
        ))}
      </ol>
    </>
  );
}

interface ResultProps {
  label: string;
  query: { isFetching: boolean; error: { message: string } | null };
  children: ReactNode;
}

function Result({ label, query: { isFetching, error }, children }: ResultProps): ReactNode {
  return (
    <div role="status" aria-label={label} aria-busy={isFetching} className={styles.result}>
      {children}
      {error && <p>It could not be run. {error.message}</p>}
      {isFetching && <p className={styles.running}>Running…</p>}
    </div>
  );
}

function ReportView({ report }: { report: Report }): ReactNode {
  return (
    <pre className={styles.output}>
      {report.text.split("\n").map((line, index) => (
        <span key={index} data-mark={line[0]}>
          {line}
          {"\n"}
        </span>
      ))}
    </pre>
  );
}
