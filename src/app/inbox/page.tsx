import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Inbox } from "../../shop/ui/inbox";
import { SessionProvider } from "../../shop/ui/session";
import { pageGuest } from "../page-guest";

export const metadata: Metadata = { title: "Inbox" };

export default async function Page(): Promise<ReactNode> {
  const guestId = await pageGuest();
  return (
    <SessionProvider key={guestId} guestId={guestId}>
      <Inbox />
    </SessionProvider>
  );
}
