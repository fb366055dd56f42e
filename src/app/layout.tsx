import type { Metadata } from "next";
import { connection } from "next/server";
import type { ReactNode } from "react";
import { env } from "../server/env";
import { SiteHeader } from "../shop/ui/site-header";
import "@fontsource-variable/inter/wght.css";
import "./styles/base.css";
import "./styles/controls.css";

export const metadata: Metadata = {
  title: { default: "Order Once", template: "%s · Order Once" },
  description: "A checkout that cannot order twice.",
  icons: "/icon.svg",
};

export default async function Layout({ children }: { children: ReactNode }): Promise<ReactNode> {
  // Nothing is rendered at build time, so `LAB=off` needs no rebuild.
  await connection();
  return (
    <html lang="en">
      <body>
        <SiteHeader hasLab={env.LAB && Boolean(process.env.HAS_LAB)} />
        <main id="main">{children}</main>
      </body>
    </html>
  );
}
