"use client";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import styles from "./site-header.module.css";

const SHOP_LINKS = [
  { href: "/", label: "Shop" },
  { href: "/inbox", label: "Inbox" },
];

const LAB_LINKS = [
  { href: "/lab", label: "Lab" },
  { href: "/workshop", label: "Workshop" },
];

export function SiteHeader({ hasLab }: { hasLab: boolean }): ReactNode {
  const section = `/${usePathname().split("/")[1]}`;
  return (
    <header className={styles.header}>
      <Link href="/" prefetch={false} className={styles.brand}>
        <img src="/icon.svg" alt="" width={28} height={28} />
        Order Once
      </Link>
      <nav aria-label="Site">
        {[...SHOP_LINKS, ...(hasLab ? LAB_LINKS : [])].map(({ href, label }) => (
          <Link key={href} href={href} prefetch={false} aria-current={href === section ? "page" : undefined}>
            {label}
          </Link>
        ))}
      </nav>
    </header>
  );
}
