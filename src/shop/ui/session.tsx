"use client";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createContext, use, useState, type ReactNode } from "react";
import superjson from "superjson";
import { createShopClient, type ShopClient } from "./client";

interface Session {
  guestId: string;
  client: ShopClient;
  /** The options of every `useSubmission` in the shop. */
  keyed: { owner: string; transformer: typeof superjson; onSuccess: () => void };
}

const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error("useSession needs a SessionProvider above it.");
  return session;
}

interface Props {
  guestId: string;
  /** In place of `fetch`. */
  send?: typeof fetch;
  children: ReactNode;
}

/** One guest's connection to the shop. Give it the guest's id as its `key` too. */
export function SessionProvider({ guestId, send, children }: Props): ReactNode {
  const [queries] = useState(() => new QueryClient());
  const [session] = useState((): Session => ({
    guestId,
    client: createShopClient(guestId, send),
    keyed: { owner: guestId, transformer: superjson, onSuccess: () => void queries.invalidateQueries() },
  }));
  return (
    <QueryClientProvider client={queries}>
      <SessionContext value={session}>{children}</SessionContext>
    </QueryClientProvider>
  );
}
