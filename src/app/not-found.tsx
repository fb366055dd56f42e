import Link from "next/link";
import type { ReactNode } from "react";

export default function NotFound(): ReactNode {
  return (
    <div className="apology">
      <h1>There is no such page</h1>
      <Link href="/" className="button">
        Go to the shop
      </Link>
    </div>
  );
}
