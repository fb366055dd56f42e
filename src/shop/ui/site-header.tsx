"use client";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import styles from "./site-header.module.css";

interface Destination {
  href: string;
  label: string;
}

const SHOP_LINKS: Destination[] = [
  { href: "/", label: "Shop" },
  { href: "/inbox", label: "Inbox" },
];

export function SiteHeader({ more }: { more: Destination[] }): ReactNode {
  const section = `/${usePathname().split("/")[1]}`;
  return (
    <header className={styles.header}>
      <Link href="/" prefetch={false} className={styles.brand}>
        <img src="/icon.svg" alt="" width={28} height={28} />
        Order Once
      </Link>
      <nav aria-label="Site">
        {[...SHOP_LINKS, ...more].map(({ href, label }) => (
          <Link key={href} href={href} prefetch={false} aria-current={href === section ? "page" : undefined}>
            {label}
          </Link>
        ))}
      </nav>
    </header>
  );
}
