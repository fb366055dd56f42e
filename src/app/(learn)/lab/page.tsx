import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { connection } from "next/server";
import type { ReactNode } from "react";
import { env } from "../../../server/env";
import { Matrix } from "../../../lab/ui/matrix";

export const metadata: Metadata = { title: "Lab" };

export default async function Page(): Promise<ReactNode> {
  await connection();
  if (!env.LAB) notFound();
  return <Matrix />;
}
