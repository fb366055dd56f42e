import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { statusOf } from "../../trpc/query-client";
import { COOKIE_GONE } from "./describe";
import styles from "./list.module.css";
import { ignoreSecondClick } from "./pointer";

interface Props {
  of: "orders" | "receipts";
  query: UseInfiniteQueryResult<unknown, unknown>;
  /** What to say if the server has answered that there are none. */
  empty: string;
  children: ReactNode[];
}

/** Cards, a page at a time. A list that has not been read, or could not be, is never called empty. */
export function PagedList({ of, query, empty, children }: Props): ReactNode {
  const { failureReason, isFetching, isSuccess } = query;
  return (
    <>
      {statusOf(failureReason) === 401 ? (
        <p>{COOKIE_GONE}</p>
      ) : failureReason ? (
        <p>
          <span>{`We cannot read your ${of} just now. `}</span>
          <button type="button" className="button" onClick={() => void query.refetch()}>
            Read again
          </button>
        </p>
      ) : (
        children.length === 0 && (
          <p className="muted">{isSuccess && !isFetching ? empty : `Reading your ${of}…`}</p>
        )
      )}
      <ul className={styles.cards} onClickCapture={ignoreSecondClick}>
        {children}
      </ul>
      {query.hasNextPage && (
        <button type="button" className="button" onClick={() => void query.fetchNextPage()}>
          {`Show older ${of}`}
        </button>
      )}
    </>
  );
}
