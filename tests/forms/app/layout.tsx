import Link from "next/link";
import { Suspense } from "react";
import { IdempotencyKeyField } from "../idempotency/next";
import { tip } from "./actions";
import { StateForm } from "./forms";

export default function Layout({ children }) {
  return (
    <html lang="en">
      <body>
        {["top-up", "buy", "plan"].map((page) => (
          <Link key={page} href={`/${page}`} prefetch={true}>
            {page}
          </Link>
        ))}
        <Suspense>
          <StateForm action={tip} label="Tip">
            <IdempotencyKeyField />
            <input name="amount" defaultValue="10" />
            <button>Tip</button>
          </StateForm>
        </Suspense>
        <main>{children}</main>
      </body>
    </html>
  );
}
