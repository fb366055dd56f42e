import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Inbox } from "../../shop/ui/inbox";
import { GuestProvider } from "../guest-provider";

export const metadata: Metadata = { title: "Inbox" };

export default function Page(): ReactNode {
  return (
    <GuestProvider>
      <Inbox />
    </GuestProvider>
  );
}
