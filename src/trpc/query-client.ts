import { QueryClient, type QueryFilters } from "@tanstack/react-query";

/** The HTTP status of a tRPC error. There is none if no answer came. */
export const statusOf = (error: unknown): number | undefined =>
  (error as { data?: { httpStatus?: number } } | null)?.data?.httpStatus;

/** Whether the server said no to the request itself, so that asking again would change nothing. */
export const isRefusal = (error: unknown): boolean => [400, 401, 403, 404].includes(statusOf(error) ?? 0);

export function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      queries: {
        // By default a query pauses while offline and keeps its old data. A failure tells the page that it is old.
        networkMode: "always",
        refetchOnReconnect: true,
        retry: (failures, error) => failures < 3 && !isRefusal(error),
      },
    },
  });
}

/** Reads again after a change. Invalidating alone would join a first read that began before the change. */
export function refresh(queries: QueryClient, filters: QueryFilters): void {
  void queries.cancelQueries(filters).then(() => queries.invalidateQueries(filters));
}
